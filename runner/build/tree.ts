import { mkdirSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hashOf, hashOfFile } from "../support/hash.js";
import { inProject } from "../support/paths.js";
import { gitIn } from "./git.js";
import { type Patch, patchRoots, readSeries, seriesFolder } from "./series.js";
import { ensureSource, pin, pristine } from "./source.js";

/** `reference` is V8 with the build patches alone. */
export type Variant = "patched" | "reference";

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
    patches: readSeries().filter(({ kind }) => variant === "patched" || kind === "build"),
    overlay: { "BUILD.gn": inProject("BUILD.gn"), ...Object.fromEntries(overlay) },
    gnArguments: readFileSync(join(seriesFolder, "args.gn"), "utf8"),
  };
}

export function hashOfRecipe({ patches, overlay, gnArguments }: Recipe): string {
  return hashOf([
    pin.sha256,
    patches.map(({ kind, path }) => [kind, hashOfFile(path)]),
    Object.entries(overlay).map(([place, path]) => [place, hashOfFile(path)]),
    gnArguments,
  ]);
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
