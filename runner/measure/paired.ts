import { sum } from "d3-array";
import { z } from "zod";
import type { Test } from "../plan/workload.js";
import { commandLine } from "../support/commands.js";
import { fieldOf } from "../support/files.js";
import { shuffled } from "../support/random.js";
import { Fault, runToEnd } from "./child.js";
import { Crew } from "./crew.js";
import { type Block, Heat, commandOf, recordFault } from "./heat.js";
import { type Round, type Turns, takeTurns } from "./turns.js";
import type { Request, Worker } from "./worker.js";

const acknowledgement = z.object({});
const turnAnswer = z.object({ ms: z.number().nonnegative() });

type Timing = (block: Block, test: Test, heat: Heat) => Promise<Map<string, Turns>>;

/** One process for each arm, which stays for all of the test's turns. */
const inLockstep: Timing = async (block, test, heat) => {
  const crew = new Crew((arm) => commandOf(block, arm, [test]), block.limits, block.cpus);
  const each = <T>(act: (worker: Worker) => Promise<T>): Promise<Map<string, T>> =>
    heat.each((arm) => act(crew.workerOf(arm)), crew.width);
  const parts = new Map<string, Turns>();
  try {
    await crew.spread();
    for (const [name, work] of Object.entries(test.parts)) {
      const round: Round = async (iterations, isTimed) => {
        if (isTimed) await crew.gather();
        const turn: Request = { name, action: "turn", iterations };
        return each(async (worker) => (await worker.ask(turn, turnAnswer)).ms);
      };
      await each((worker) => worker.ask({ name, action: "setUp" }, acknowledgement));
      parts.set(name, await takeTurns(round, work, 1 + heat.random() / 2, block.workload.turnMs));
      await crew.spread();
      await each((worker) => worker.ask({ name, action: "tearDown" }, acknowledgement));
    }
    await each((worker) => worker.finish());
  } finally {
    crew.dismiss();
  }
  return parts;
};

/** Each iteration is a process, from its start to its exit, as the launcher times it. */
const asWholeProcesses: Timing = async (block, test, heat) => {
  const round = (iterations: number): Promise<Map<string, number>> =>
    heat.each(async (arm) => {
      let ms = 0;
      for (let i = 0; i < iterations; i++) {
        const { report } = await runToEnd(commandOf(block, arm, [test]), block.limits);
        ms += Number(fieldOf(report, "Milliseconds"));
      }
      return ms;
    });
  const parts = new Map<string, Turns>();
  for (const [name, work] of Object.entries(test.parts)) {
    parts.set(name, await takeTurns(round, work, 1));
  }
  return parts;
};

/** Times are recorded once the test's own checks have passed, and only for arms that passed. */
function recordTurns(block: Block, timed: Test, arm: string, parts: Map<string, Turns>): void {
  const test = timed.name;
  for (const [part, { warmup, iterations, ms: byArm }] of parts) {
    const ms = (byArm.get(arm) ?? []).map((time) => Number(time.toFixed(3)));
    if (sum(ms) > 0) {
      block.record({ type: "turns", block: block.number, test, arm, part, warmup, iterations, ms });
    } else {
      const command = commandLine(commandOf(block, arm, [timed]));
      recordFault(block, test, arm, new Fault("bad-output", "it took no time", command));
    }
  }
}

function pairedBy(timing: Timing): (block: Block, tests: Test[]) => Promise<void> {
  return async (block, tests) => {
    for (const test of shuffled(tests, block.random())) {
      const heat = new Heat(block, test.name);
      const parts = await timing(block, test, heat);
      for (const arm of heat.arms) recordTurns(block, test, arm, parts);
      block.advance(test.name, 1);
    }
  };
}

export const runLockstepBlock = pairedBy(inLockstep);
export const runWholeBlock = pairedBy(asWholeProcesses);
