import { join } from "node:path";
import { ensureD8, usualVariant } from "../engines/d8/build.js";
import { compareWithExpected } from "../engines/d8/expected.js";
import { recipeFor, variants } from "../engines/d8/tree.js";
import { resolveName } from "../system/names.js";
import { say } from "../system/progress.js";

export async function build(name?: string): Promise<void> {
  const variant = name === undefined ? usualVariant : resolveName("build", name, variants);
  const stored = await ensureD8(variant);
  say(compareWithExpected(stored, recipeFor(variant)));
  console.log(join(stored.folder, "d8"));
}
