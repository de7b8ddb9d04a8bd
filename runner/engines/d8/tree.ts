import { mkdirSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { RecordedRecipe } from "../../study/plan.js";
import { hashOf, hashOfFile } from "../../system/hash.js";
import { resolveName } from "../../system/names.js";
import { inProject } from "../../system/paths.js";
import { gitIn } from "../../system/tools/git.js";
import { pin } from "../../system/tools/pin.js";
import { type Patch, patchRoots, readSeries, seriesFolder } from "./series.js";
import { ensureSource, hashOfSource, pristine } from "./source.js";

/** The builds of V8, with what each adds to args.gn. `reference` has the build patches alone. */
const changedArguments = {
  patched: "",
  reference: "",
  "no-sandbox": "v8_enable_sandbox = false\n",
  dchecks: "dcheck_always_on = true\n",
};
export type Variant = keyof typeof changedArguments;

export const variantNamed = (name: string): Variant =>
  resolveName("build", name, Object.keys(changedArguments) as Variant[]);

/** Everything of ours that decides what a build makes. */
export interface Recipe {
  patches: Patch[];
  /** Our files by their place in the tree. */
  overlay: Record<string, string>;
  gnArguments: string;
}

export function recipeFor(variant: Variant): Recipe {
  const folder = join(seriesFolder, "overlay");
  const overlay = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .sort()
    .map((place) => [place, join(folder, place)] as const)
    .filter(([, path]) => statSync(path).isFile());
  return {
    patches: readSeries().filter(({ kind }) => variant !== "reference" || kind === "build"),
    overlay: { "BUILD.gn": inProject("BUILD.gn"), ...Object.fromEntries(overlay) },
    gnArguments: readFileSync(join(seriesFolder, "args.gn"), "utf8") + changedArguments[variant],
  };
}

export function hashOfRecipe({ patches, overlay, gnArguments }: Recipe): string {
  return hashOf([
    hashOfSource,
    pin.toolchain,
    patches.map(({ kind, path }) => [kind, hashOfFile(path)]),
    Object.entries(overlay).map(([place, path]) => [place, hashOfFile(path)]),
    gnArguments,
  ]);
}

/** Leaves out the patches' messages and the arguments' comments and layout, which make no code. */
export function recordOfRecipe({ patches, gnArguments }: Recipe): RecordedRecipe {
  const diffOf = ({ path }: Patch): string =>
    readFileSync(path, "utf8").replace(/^[^]*?^(?=diff --git )/m, "");
  return {
    v8: pin.v8,
    patches: hashOf(patches.map(diffOf)),
    gnArguments: hashOf(gnArguments.replace(/#.*|\s/g, "")),
  };
}

/**
 * Makes `tree` hold the recipe's source. The patches are applied in a git index, and only files
 * that then differ are written, so ninja recompiles only those. The caller holds the tree's lock.
 */
export async function syncTree(tree: string, { patches, overlay }: Recipe): Promise<void> {
  mkdirSync(tree, { recursive: true });
  const repository = { GIT_DIR: await ensureSource(), GIT_WORK_TREE: tree };
  const [wantedIndex, presentIndex] = [`${tree}.wanted`, `${tree}.index`];
  for (const index of [wantedIndex, presentIndex]) rmSync(`${index}.lock`, { force: true });

  const wanted = gitIn(tree, { ...repository, GIT_INDEX_FILE: wantedIndex });
  await wanted("read-tree", pristine);
  for (const { kind, path } of patches) {
    await wanted("apply", "--cached", `--directory=${patchRoots[kind]}`, path);
  }
  for (const [place, path] of Object.entries(overlay)) {
    const object = (await wanted("hash-object", "-w", "--no-filters", path)).trim();
    await wanted("update-index", "--add", "--cacheinfo", "100644", object, place);
  }
  const contents = (await wanted("write-tree")).trim();

  const present = gitIn(tree, { ...repository, GIT_INDEX_FILE: presentIndex });
  await present("update-index", "-q", "--refresh");
  await present("read-tree", "--reset", "-u", contents);
}
