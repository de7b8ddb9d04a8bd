import { join } from "node:path";
import { ensureD8 } from "../build/build.js";
import { variants } from "../build/tree.js";
import { resolveName } from "../support/names.js";

export async function build(name?: string): Promise<void> {
  const variant = name === undefined ? undefined : resolveName("build", name, variants);
  console.log(join((await ensureD8(variant)).folder, "d8"));
}
