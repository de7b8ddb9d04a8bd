import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";

const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

export function inProject(...segments: string[]): string {
  return join(projectRoot, ...segments);
}

/** Set on a host that was sent a study. All that it was sent is there. */
export const hostFolder = process.env.SPECTAX_HOST_FOLDER;

/** A path in the folder that every checkout of this user shares. */
export function inCache(...segments: string[]): string {
  if (hostFolder) return join(hostFolder, ...segments);
  const chosen = process.env.XDG_CACHE_HOME;
  const base = chosen && isAbsolute(chosen) ? chosen : join(homedir(), ".cache");
  return join(base, "spectax", ...segments);
}

/** A path in an npm package, whether or not the package exports it. */
export function inPackage(name: string, ...segments: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), ...segments);
}
