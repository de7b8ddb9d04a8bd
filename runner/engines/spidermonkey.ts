import { addProgram } from "../system/bundle.js";
import { BadInput } from "../system/errors.js";
import { startOf } from "../system/loader.js";
import { inProject } from "../system/paths.js";
import { attempt, lastLines } from "../system/programs.js";
import type { Engine, EngineKind } from "./engine.js";
import {
  fromPath,
  hashOfProgram,
  packaged,
  quickly,
  requireExecutable,
  versionOf,
} from "./stock.js";
import { type EngineTraits, shellTraits } from "./traits.js";

const traits: EngineTraits = { ...shellTraits, singleThreadedFlags: ["--no-threads"] };

async function openSpiderMonkey(path: string): Promise<Engine> {
  const js = requireExecutable(path);
  const version = await versionOf(js, /^JavaScript-C(.+)$/m);
  if (!version) throw new BadInput(`${js} is not SpiderMonkey's shell: it gave no version`);
  const shell = inProject("runner", "engines", "in-engine", "spidermonkey.js");
  return {
    name: "spidermonkey",
    version,
    hash: hashOfProgram(js),
    traits,
    async objectionTo(flags) {
      const { ok, ending, stdout, stderr } = await attempt(
        [...startOf(js), ...flags, "-e", "0"],
        quickly,
      );
      return ok
        ? undefined
        : /^Error: .*/m.exec(stderr + stdout)?.[0] || lastLines(stderr, 3) || ending;
    },
    bundle: (bundle) => addProgram(bundle, js),
    from: fromPath(openSpiderMonkey),
    invoke: (flags) => Promise.resolve({ argv: [...startOf(js), ...flags, shell], blobHash: null }),
    flagsInForce: () => Promise.resolve([]),
  };
}

export const spiderMonkeyKind: EngineKind = {
  summary: "The shell of Firefox's engine",
  traits,
  ...packaged(["js102", "js115", "js128", "js140"], "libmozjs-102-dev", openSpiderMonkey),
};
