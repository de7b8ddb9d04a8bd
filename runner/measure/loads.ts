import { z } from "zod";
import { runToEnd } from "../system/child.js";
import { shuffled } from "../system/random.js";
import type { Test } from "../workloads/workload.js";
import { type Block, commandOf } from "./block.js";
import { RunningArms } from "./running-arms.js";

/** A metric that the browser or the kernel did not give is null. */
const loadSchema = z.object({ time: z.number().positive() }).catchall(z.number().nullable());

async function loadOnce(block: Block, test: Test, arm: string): Promise<Record<string, number>> {
  let line = "null";
  const watch = (each: string): boolean => each.startsWith("{") && Boolean((line = each));
  const host = await runToEnd(commandOf(block, arm, [test]), block.limits, watch);
  const { data } = loadSchema.safeParse(JSON.parse(line));
  if (!data) throw host.fault("bad-output", `it gave ${line.slice(0, 200)}`);
  return Object.fromEntries(
    Object.entries(data).flatMap(([metric, value]) =>
      value !== null && value > 0 ? [[metric, Number(value.toFixed(3))]] : [],
    ),
  );
}

/** One browser at a time, so that none shares its memory or the CPUs with another. */
export async function runLoadsBlock(block: Block, tests: Test[]): Promise<void> {
  for (const test of shuffled(tests, block.random())) {
    const loads = await new RunningArms(block, test.name).each((arm) => loadOnce(block, test, arm));
    for (const [arm, values] of loads) {
      block.record({ type: "load", block: block.number, test: test.name, arm, values });
    }
    block.advance(test.name, 1);
  }
}
