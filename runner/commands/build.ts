import { join } from "node:path";
import { ensureD8, usualVariant } from "../build/build.js";
import { compareWithExpected } from "../build/expected.js";
import { recipeFor, variants } from "../build/tree.js";
import { resolveName } from "../support/names.js";
import { say } from "../support/progress.js";

export async function build(name?: string): Promise<void> {
  const variant = name === undefined ? usualVariant : resolveName("build", name, variants);
  const stored = await ensureD8(variant);
  say(compareWithExpected(stored, recipeFor(variant)));
  console.log(join(stored.folder, "d8"));
}
