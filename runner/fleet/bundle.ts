// The files that a host is sent. Each one's place holds a hash, so that studies and versions of
// spectax can share a host's folder.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { buildFileIn } from "../engines/d8/store.js";
import { librariesFolder, loaderName } from "../system/loader.js";
import { attempt } from "../system/programs.js";
import { startsWith } from "../system/files.js";
import { hashOf, hashOfBytes, hashOfFile } from "../system/hash.js";
import { inCache, inProject } from "../system/paths.js";
import { packagesOf } from "./packages.js";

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
async function librariesOf(program: string): Promise<[string, string][]> {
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

/** A d8 of the store, without the tool that makes its blobs. Returns its place. */
export async function addD8(bundle: Bundle, folder: string): Promise<string> {
  const data = ["snapshot_blob.bin", "icudtl.dat"].map((name) => join(folder, name));
  for (const path of [...data, buildFileIn(folder)].filter(existsSync)) addCached(bundle, path);
  const place = addCached(bundle, join(folder, "d8"));
  // Our own build needs no more than the glibc 2.28 of its sysroot.
  if (existsSync(buildFileIn(folder))) return place;
  for (const [name, path] of await librariesOf(join(folder, "d8"))) {
    bundle.set(join(dirname(place), name), bundled(path));
  }
  return place;
}

/** Sources, documents and what a package's own packages hold. */
const unneeded = /(\.([cm]?ts|map|md)|^node_modules)$/;

function filesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !name.startsWith(".") || name === ".gn")
    .filter((name) => !unneeded.test(name) || /licen[cs]e/i.test(name))
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

const ownParts = [
  "package.json",
  "BUILD.gn",
  "dist",
  "runner",
  "flags",
  "suites",
  "v8-patches",
  "reports/microarchitectures.yaml",
  "reports/published",
  "reports/recipes.yaml",
];

/** This spectax, with its packages. Returns its place. */
export function addRunner(bundle: Bundle): string {
  const places = [
    ...ownParts.map((part) => [part, inProject(part)] as const),
    ...packagesOf(inProject()),
  ];
  const files = places.flatMap(([place, top]) =>
    filesUnder(top).map((path): [string, string] => [join(place, relative(top, path)), path]),
  );
  return addFolder(bundle, "runner", files);
}
