// What every host is sent: this spectax, its Node and its C programs.

import { readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { dispatcherSource } from "../engines/tenants/dispatcher.js";
import { probeSource } from "../measure/core-probe.js";
import { burnerSource } from "../measure/slowdowns.js";
import { tracerSource } from "../prove/x64/trace.js";
import { type Bundle, addCached, addFolder, addProgram } from "../system/bundle.js";
import { launcherSource } from "../system/launcher.js";
import { ownNode } from "../system/loader.js";
import { inProject } from "../system/paths.js";
import { ensureProgram, placeOfProgram } from "../system/tools/c-programs.js";
import { manifestOf, packagesOf } from "./packages.js";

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

/** This spectax, with its packages. Returns its place. */
function addRunner(bundle: Bundle): string {
  const published = manifestOf(inProject()).files ?? [];
  // A host shows no manual, and no reference results.
  const own = published.filter((name) => !/^(!|docs$|reports\/reference$)|\.md$/.test(name));
  const places = packagesOf(inProject());
  for (const name of ["package.json", ...own]) places.set(name, inProject(name));
  const files = [...places].flatMap(([place, top]) =>
    filesUnder(top).map((path): [string, string] => [join(place, relative(top, path)), path]),
  );
  return addFolder(bundle, "runner", files);
}

/** What every host is sent, and the places that job.sh is told. */
export interface Kit {
  bundle: Bundle;
  runner: string;
  node: string;
  /** By destination and folder. Hosts that share both, as a cluster's nodes do, are sent it once. */
  sendings: Map<string, Promise<void>>;
}

/** The tracer reads x64's registers. */
export const sourcesFor = (arch: string): string[] => [
  launcherSource,
  probeSource,
  dispatcherSource,
  ...(arch === "x64" ? [tracerSource] : []),
];

export async function makeKit(): Promise<Kit> {
  const bundle: Bundle = new Map();
  // A host looks for them where this machine keeps its own.
  for (const source of sourcesFor(process.arch))
    addCached(bundle, placeOfProgram(source, "dynamic"), await ensureProgram(source, "static"));
  addCached(bundle, await ensureProgram(burnerSource, "library"));
  const runner = addRunner(bundle);
  return { bundle, runner, node: await addProgram(bundle, ownNode), sendings: new Map() };
}
