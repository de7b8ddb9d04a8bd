// Runs a test while V8 logs its code. That slows it, so it has a process of its own, and is no timing.

import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { range } from "d3-array";
import { type LoggedCode, type LoggedFunction, readCodeLog } from "../system/code-log.js";
import { type Worker, acknowledgement, turnAnswer, withWorker } from "../engines/worker.js";
import { Failure } from "../system/errors.js";
import { Fault } from "../system/fault.js";
import { isFull } from "../system/files.js";
import type { Test } from "../workloads/workload.js";
import type { EntryOf } from "./entries.js";
import { samplerScript } from "./hooks/sampler.js";
import { type Job, invocationsOf } from "./job.js";
import { type Round, takeTurns } from "./turns.js";

export interface LoggedRun {
  test: Test;
  /** The run ends with this one's last turn, since a tear-down may discard code. Else the last. */
  subtest?: string;
  arm: string;
  cpu: number;
  flags: string[];
  /** Turns of this test to repeat, so that the slower process does as much work as they did. */
  repeats?: EntryOf<"turns">[];
  isWanted?: (logged: LoggedFunction) => boolean;
}

async function play(worker: Worker, { workload }: Job, run: LoggedRun): Promise<void> {
  const last = run.subtest ?? Object.keys(run.test.subtests).at(-1);
  for (const [name, work] of Object.entries(run.test.subtests)) {
    const round: Round = async (iterations) => {
      const { ms } = await worker.ask({ name, action: "turn", iterations }, turnAnswer);
      return new Map([[run.arm, ms]]);
    };
    await worker.ask({ name, action: "setUp" }, acknowledgement);
    const earlier = run.repeats?.findLast(({ part }) => part === name);
    if (earlier) {
      const { warmup, iterations } = earlier;
      const size = iterations[0] ?? warmup;
      const warming = range(0, warmup, size).map((done) => Math.min(size, warmup - done));
      for (const count of [...warming, ...iterations]) await round(count, false);
    } else await takeTurns(round, work, 1, workload.turnMs);
    if (name === last) return;
    await worker.ask({ name, action: "tearDown" }, acknowledgement);
  }
}

export async function runLogged(job: Job, run: LoggedRun): Promise<LoggedCode[]> {
  const { test, arm, cpu, isWanted = () => false } = run;
  // The log holds the source, and only this user can enter the folder.
  const folder = mkdtempSync(join(tmpdir(), "spectax-code-"));
  const logging = [...run.flags, "--logfile-per-isolate", `--logfile=${join(folder, "code.log")}`];
  const arms = job.arms
    .filter(({ name }) => name === arm)
    .map((own) => ({ ...own, flags: [...own.flags, ...logging] }));
  try {
    const command = (await invocationsOf({ ...job, arms }, cpu)).get(arm)?.argv ?? [];
    // It keeps the profile's flags, but d8's log ends once the sampler starts.
    const scripts = job.workload.argumentsFor([test]).filter((each) => each !== samplerScript);
    const argv = [...command, ...scripts];
    await withWorker(argv, job.limits, (worker) => play(worker, job, run));
    const logs: LoggedCode[][] = [];
    // Each isolate has a file.
    for (const name of readdirSync(folder))
      logs.push(await readCodeLog(join(folder, name), isWanted));
    if (isFull(folder)) throw new Failure(`there is no room for V8's log of code in ${tmpdir()}`);
    return logs.flat();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const message = job.workload.explain?.(error.message) ?? error.message;
    throw new Failure(`${test.name} failed in the ${arm} arm, with its code logged: ${message}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
