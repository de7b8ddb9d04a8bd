// The files that a host is sent. Each one's place holds a hash, so that studies and versions of
// spectax can share a host's folder.

import { realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { startsWith } from "./files.js";
import { hashOf, hashOfBytes, hashOfFile } from "./hash.js";
import { librariesFolder, loaderName } from "./loader.js";
import { inCache } from "./paths.js";
import { attempt } from "./programs.js";

export interface BundledFile {
  hash: string;
  /** Its path here, or its contents. */
  source: string | Buffer;
}

/** By their places in the host's folder. */
export type Bundle = Map<string, BundledFile>;

export const bundled = (source: string | Buffer): BundledFile => {
  return { source, hash: typeof source === "string" ? hashOfFile(source) : hashOfBytes(source) };
};

/** `files` are paths here, by their names in one new folder. Returns that folder's place. */
export function addFolder(bundle: Bundle, kind: string, files: [string, string][]): string {
  const hashed = files.map(([name, path]) => [name, bundled(path)] as const);
  const folder = join(kind, hashOf(hashed.map(([name, { hash }]) => [name, hash])).slice(0, 16));
  for (const [name, file] of hashed) bundle.set(join(folder, name), file);
  return folder;
}

/** The loader and libraries that a program has here. A static program or a script has none. */
export async function librariesOf(program: string): Promise<[string, string][]> {
  if (startsWith(program, "#!")) return [];
  const { stdout } = await attempt(["ldd", program], { env: { ...process.env, LC_ALL: "C" } });
  return [...stdout.matchAll(/^\s*(?:(\S+) => )?(\/.*) \(0x\w+\)$/gm)].map(
    ([, name, path = ""]) => [
      join(librariesFolder, /^ld-/.test(basename(path)) ? loaderName : basename(name ?? path)),
      path,
    ],
  );
}

/** Returns its place. */
export async function addProgram(bundle: Bundle, program: string): Promise<string> {
  const name = basename(program);
  const real = realpathSync(program);
  return join(addFolder(bundle, "programs", [[name, real], ...(await librariesOf(real))]), name);
}

/** A file of the cache has the same place on a host, where the runner then finds it. */
export function addCached(bundle: Bundle, path: string, source = path): string {
  const place = relative(inCache(), path);
  if (bundle.get(place)?.source !== source) bundle.set(place, bundled(source));
  return place;
}
