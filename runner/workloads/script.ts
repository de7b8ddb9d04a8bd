import { accessSync, constants, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { harness } from "../engines/worker.js";
import { hashOfTest } from "../study/protocol.js";
import type { Part } from "../study/study.js";
import { addFolder } from "../system/bundle.js";
import { BadInput, messageOf } from "../system/errors.js";
import { inProject } from "../system/paths.js";
import { definesRun } from "./inspect.js";
import type { WorkloadKind } from "./kind.js";
import type { Workload } from "./workload.js";

/** Returns the script's absolute path, which an engine cannot mistake for a flag. */
function findScript(path: string): string {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw new BadInput(`cannot read the script: ${messageOf(error)}`);
  }
  if (!statSync(path).isFile()) throw new BadInput(`the script ${path} is not a regular file`);
  return resolve(path);
}

function scriptWorkload(path: string, hasRun: boolean): Workload {
  const name = basename(path);
  const files = hasRun ? [harness, path, inProject("suites", "script", "paired.js")] : [path];
  const subtests = { [hasRun ? "run" : "whole"]: { warmupMs: 400, windowMs: 1000 } };
  return {
    suite: "script",
    method: hasRun ? "lockstep" : "whole",
    scoring: "paired",
    tests: [{ name, hash: hashOfTest(files, [path]), subtests, scores: [name] }],
    argumentsFor: () => files,
    secondsPerTest: 1.5,
    notes: [{ kind: hasRun ? "timed-by-calls" : "timed-with-engine" }],
  };
}

function scriptOf({ fields, scoring, blame }: Part): Promise<string> {
  if (scoring === "official") throw new BadInput("a script has no official score; drop --scoring");
  return blame(["script"], () => findScript(fields.script ?? ""));
}

export const scriptKind: WorkloadKind = {
  isAskedBy: ({ fields }) => fields.script !== undefined,
  recordedAs: "script",
  traits: { isUsersOwn: true },

  async resolve(part, open) {
    const path = await scriptOf(part);
    const engine = await open();
    if (engine.isPlaceholder) return { engine, workload: scriptWorkload(path, false) };
    const hasRun = await definesRun(engine, path, part.limits);
    if (hasRun || engine.traits.canBeTimedWhole)
      return { engine, workload: scriptWorkload(path, hasRun) };
    throw new BadInput("in a browser a script must define run(), or the start-up is what is timed");
  },

  async bundle(bundle, part) {
    const path = await scriptOf(part);
    return { script: join(addFolder(bundle, "files", [[basename(path), path]]), basename(path)) };
  },
};
