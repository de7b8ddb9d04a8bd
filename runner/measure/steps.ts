// Browsers that take turns step by step. runner/engines/browser/speedometer.ts is the other side.

import { z } from "zod";
import { shuffled } from "../system/random.js";
import type { Test } from "../workloads/workload.js";
import { type Block, commandOf } from "./block.js";
import type { KeptWorkers } from "./kept-workers.js";
import { loadSchema, valuesOf } from "./loads.js";
import { RunningArms } from "./running-arms.js";

const stepAnswer = z.object({ isLast: z.boolean().default(false) });

async function stepThrough(block: Block, test: Test, workers: KeptWorkers): Promise<void> {
  const { name } = test;
  const running = new RunningArms(block, name);
  const ask = <T>(
    action: "setUp" | "turn" | "tearDown",
    answer: z.ZodType<T>,
  ): Promise<Map<string, T>> =>
    running.each((arm) =>
      workers.of(arm, commandOf(block, arm, [test])).ask({ name, action }, answer),
    );
  let steps = await ask("setUp", stepAnswer);
  while ([...steps.values()].some(({ isLast }) => !isLast)) steps = await ask("turn", stepAnswer);
  for (const [arm, load] of await ask("tearDown", loadSchema))
    block.record({ type: "load", block: block.number, test: name, arm, values: valuesOf(load) });
  workers.keepOnly(running.arms);
}

export async function runStepsBlock(block: Block, tests: Test[]): Promise<void> {
  for (const test of shuffled(tests, block.random())) {
    await stepThrough(block, test, block.kept as KeptWorkers);
    block.advance(test.name, 1);
  }
}
