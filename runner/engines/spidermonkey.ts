import { startOf } from "../system/loader.js";
import { attempt, lastLines } from "../system/programs.js";
import { BadInput } from "../system/errors.js";
import { inProject } from "../system/paths.js";
import type { Engine } from "./engine.js";
import { fromPath, hashOfProgram, quickly, requireExecutable, versionOf } from "./stock.js";

export async function openSpiderMonkey(path: string): Promise<Engine> {
  const js = requireExecutable(path);
  const version = await versionOf(js, /^JavaScript-C(.+)$/m);
  if (!version) throw new BadInput(`${js} is not SpiderMonkey's shell: it gave no version`);
  const shell = inProject("runner", "engines", "in-engine", "spidermonkey.js");
  return {
    name: "spidermonkey",
    version,
    hash: hashOfProgram(js),
    singleThreadedFlags: ["--no-threads"],
    async objectionTo(flags) {
      const { ok, ending, stdout, stderr } = await attempt(
        [...startOf(js), ...flags, "-e", "0"],
        quickly,
      );
      return ok
        ? undefined
        : /^Error: .*/m.exec(stderr + stdout)?.[0] || lastLines(stderr, 3) || ending;
    },
    from: fromPath(openSpiderMonkey),
    invoke: (flags) => Promise.resolve({ argv: [...startOf(js), ...flags, shell], blobHash: null }),
    flagsInForce: () => Promise.resolve([]),
  };
}
