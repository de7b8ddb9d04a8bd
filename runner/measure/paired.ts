import { sum } from "d3-array";
import { z } from "zod";
import type { Test } from "../plan/suites.js";
import { shuffled } from "../support/random.js";
import { type Block, Heat, recordFault } from "./heat.js";
import { type Turns, takeTurns } from "./turns.js";
import { Fault, Worker, withWorker } from "./worker.js";

const acknowledgement = z.object({});
const turnAnswer = z.object({ ms: z.number().nonnegative() });

type Timing = (block: Block, test: Test, heat: Heat) => Promise<Map<string, Turns>>;

const commandOf = (block: Block, test: Test, arm: string): string[] => [
  ...(block.commands.get(arm) ?? []),
  ...test.files,
];

/** One process for each arm, which stays for all of the test's turns. */
const inLockstep: Timing = async (block, test, heat) => {
  const workers = new Map<string, Worker>();
  const workerOf = (arm: string): Worker => {
    const worker = workers.get(arm) ?? new Worker(commandOf(block, test, arm), block.limits);
    workers.set(arm, worker);
    return worker;
  };
  const parts = new Map<string, Turns>();
  try {
    for (const [name, work] of Object.entries(test.parts)) {
      const ask = <T>(arm: string, request: object, answer: z.ZodType<T>): Promise<T> =>
        workerOf(arm).ask({ name, ...request }, answer);
      const round = (iterations: number): Promise<Map<string, number>> =>
        heat.each(async (arm) => (await ask(arm, { action: "turn", iterations }, turnAnswer)).ms);

      await heat.each((arm) => ask(arm, { action: "setUp" }, acknowledgement));
      parts.set(name, await takeTurns(round, work, 1 + heat.random() / 2));
      await heat.each((arm) => ask(arm, { action: "tearDown" }, acknowledgement));
    }
    await heat.each((arm) => workerOf(arm).finish());
  } finally {
    for (const worker of workers.values()) worker.kill();
  }
  return parts;
};

/** Each iteration is a process, from its start to its exit. */
const asWholeProcesses: Timing = async (block, test, heat) => {
  const round = (iterations: number): Promise<Map<string, number>> =>
    heat.each(async (arm) => {
      const start = performance.now();
      for (let i = 0; i < iterations; i++) {
        await withWorker(commandOf(block, test, arm), block.limits, (worker) => worker.finish());
      }
      return performance.now() - start;
    });
  const parts = new Map<string, Turns>();
  for (const [name, work] of Object.entries(test.parts)) {
    parts.set(name, await takeTurns(round, work, 1));
  }
  return parts;
};

/** Times are recorded once the test's own checks have passed, and only for arms that passed. */
function recordTurns(block: Block, test: string, arm: string, parts: Map<string, Turns>): void {
  for (const [part, { warmup, iterations, ms: byArm }] of parts) {
    const ms = (byArm.get(arm) ?? []).map((time) => Number(time.toFixed(3)));
    if (sum(ms) > 0) {
      block.record({ type: "turns", block: block.number, test, arm, part, warmup, iterations, ms });
    } else {
      recordFault(block, test, arm, new Fault("bad-output", "it took no time"));
    }
  }
}

function pairedBy(timing: Timing): (block: Block, tests: Test[]) => Promise<void> {
  return async (block, tests) => {
    for (const test of shuffled(tests, block.random())) {
      const heat = new Heat(block, test.name);
      const parts = await timing(block, test, heat);
      for (const arm of heat.arms) recordTurns(block, test.name, arm, parts);
      block.advance(test.name, 1);
    }
  };
}

export const runLockstepBlock = pairedBy(inLockstep);
export const runWholeBlock = pairedBy(asWholeProcesses);
