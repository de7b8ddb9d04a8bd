import { accessSync, constants, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { BadInput, messageOf } from "../system/errors.js";
import { inProject } from "../system/paths.js";
import { hashOfTest } from "../study/protocol.js";
import { type Workload, harness } from "./workload.js";

/** Returns the script's absolute path, which an engine cannot mistake for a flag. */
export function findScript(path: string): string {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw new BadInput(`cannot read the script: ${messageOf(error)}`);
  }
  if (!statSync(path).isFile()) throw new BadInput(`the script ${path} is not a regular file`);
  return resolve(path);
}

export function scriptWorkload(path: string, definesRun: boolean): Workload {
  const name = basename(path);
  const files = definesRun ? [harness, path, inProject("suites", "script", "paired.js")] : [path];
  const parts = { [definesRun ? "run" : "whole"]: { warmupMs: 400, windowMs: 1000 } };
  return {
    suite: "script",
    method: definesRun ? "lockstep" : "whole",
    scoring: "paired",
    tests: [{ name, hash: hashOfTest(files, [path]), parts, figures: [name] }],
    argumentsFor: () => files,
    secondsPerTest: 1.5,
    notes: [{ kind: definesRun ? "timed-by-calls" : "timed-with-engine" }],
  };
}
