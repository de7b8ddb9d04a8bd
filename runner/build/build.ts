import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { outputOf } from "../support/commands.js";
import { readIfPossible } from "../support/files.js";
import { withLock } from "../support/lock.js";
import { inCache } from "../support/paths.js";
import { formatDuration, say } from "../support/progress.js";
import { runNinja } from "./ninja.js";
import { freeResources, parallelJobs } from "./resources.js";
import { pin } from "./source.js";
import { type StoredD8, noteBuild, storeD8, storedAt } from "./store.js";
import { requireLinuxX64 } from "./system-packages.js";
import { type Toolchain, ensureToolchain } from "./toolchain.js";
import {
  type Recipe,
  type Variant,
  hashOfRecipe,
  recipeFor,
  recordOfRecipe,
  syncTree,
} from "./tree.js";

/** A file that holds the hash of the d8 which a recipe gave. */
export const pointerFor = (recipe: Recipe): string => inCache("recipes", hashOfRecipe(recipe));

function findResultOf(recipe: Recipe): StoredD8 | undefined {
  const hash = readIfPossible(pointerFor(recipe));
  return hash && existsSync(storedAt(hash).folder) ? storedAt(hash) : undefined;
}

/** `npm run check:dchecks` swaps the build under every command and test. */
const usual: Variant = process.env.SPECTAX_DCHECKS ? "dchecks" : "patched";

/** The d8 of this checkout's patches, if the cache has it. */
export function findBuiltD8(variant = usual): StoredD8 | undefined {
  return findResultOf(recipeFor(variant));
}

async function configure(out: string, recipe: Recipe, tools: Toolchain): Promise<void> {
  const base = tools.clangBase.replace(/["$\\]/g, "\\$&");
  const toolArguments = `clang_base_path = "${base}"\nclang_version = "${tools.clangVersion}"\n`;
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, "args.gn"), recipe.gnArguments + toolArguments);
  await outputOf([tools.gn, "gen", out], { cwd: dirname(out) });
}

async function compile(variant: Variant, recipe: Recipe, lock: number): Promise<StoredD8> {
  const started = performance.now();
  const tree = inCache("trees", variant);
  const out = join(tree, "out");
  const pointer = pointerFor(recipe);
  const jobs = parallelJobs(freeResources(inCache()), inCache());
  const tools = await ensureToolchain();
  await syncTree(tree, recipe);
  await configure(out, recipe, tools);

  say(`Building V8 ${pin.v8} (${variant}) with ${jobs} jobs in ${tree}`);
  await runNinja(out, jobs, lock);
  const stored = await storeD8(join(out, "d8"));
  noteBuild(stored, { recipe: recordOfRecipe(recipe), toolchain: tools.description });
  mkdirSync(dirname(pointer), { recursive: true });
  writeFileSync(pointer, stored.hash);
  say(`Built d8 in ${formatDuration((performance.now() - started) / 1000)}`);
  return stored;
}

/** Returns the d8 of this checkout's patches, building whatever the cache lacks. */
export async function ensureD8(variant = usual): Promise<StoredD8> {
  requireLinuxX64();
  const recipe = recipeFor(variant);
  return (
    findResultOf(recipe) ??
    withLock(
      inCache("build.lock"),
      () => say("Waiting for another build of V8 to finish"),
      async (lock) => findResultOf(recipe) ?? compile(variant, recipe, lock),
    )
  );
}
