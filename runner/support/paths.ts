import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";

const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

export function inProject(...parts: string[]): string {
  return join(projectRoot, ...parts);
}

/** A path in the folder that every checkout of this user shares. */
export function inCache(...parts: string[]): string {
  const chosen = process.env.XDG_CACHE_HOME;
  const base = chosen && isAbsolute(chosen) ? chosen : join(homedir(), ".cache");
  return join(base, "spectax", ...parts);
}

/** A path in an npm package, whether or not the package exports it. */
export function inPackage(name: string, ...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), ...parts);
}
