// Measures a program by a figure that it prints.

import { runToEnd } from "../system/child.js";
import type { Limits } from "../system/fault.js";
import type { PrintedFigure, Test } from "../workloads/workload.js";
import { type Block, commandOf } from "./block.js";
import { RunningArms } from "./running-arms.js";

/** The last match counts, since programs print their progress first. Higher is faster. */
async function scoreOf(argv: string[], limits: Limits, figure: PrintedFigure): Promise<number> {
  const pattern = new RegExp(figure.pattern, "g");
  let found: string | undefined;
  const child = await runToEnd(argv, limits, (line) => {
    found = [...line.matchAll(pattern)].at(-1)?.[1] ?? found;
    return false;
  });
  if (found === undefined) throw child.fault("bad-output", `no line matches /${figure.pattern}/`);
  const value = /^\s*[\d.]+(e[+-]?\d+)?\s*$/i.test(found) ? Number(found) : NaN;
  if (value > 0 && value < Infinity) return figure.meaning === "rate" ? value : 1 / value;
  throw child.fault("bad-output", `its figure, "${found.slice(0, 80)}", is no positive number`);
}

export async function runPrintedBlock(block: Block, tests: Test[]): Promise<void> {
  const { workload, limits, number } = block;
  const { printed } = workload;
  if (!printed) throw new Error("the workload does not say where its figure is");
  for (const test of tests) {
    const running = new RunningArms(block, test.name);
    const scores = await running.each((arm) =>
      scoreOf(commandOf(block, arm, [test]), limits, printed),
    );
    for (const [arm, score] of scores) {
      block.record({
        type: "score",
        block: number,
        test: test.name,
        arm,
        figure: test.name,
        score,
      });
    }
    block.advance(test.name, 1);
  }
}
