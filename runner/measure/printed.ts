// Measures a program by a figure that it prints.

import { runToEnd } from "../system/child.js";
import { messageOf } from "../system/errors.js";
import type { PrintedFigure, Test } from "../workloads/workload.js";
import { type Block, commandOf } from "./block.js";
import { type Figure, type Match, figureIn, lastMatchIn } from "./figure.js";
import { RunningArms } from "./running-arms.js";
import { factorBetween } from "./units.js";

/** In the unit of the `first` figure, so that every block is in one. Higher is faster. */
function scoreOf(value: number, own: Figure, first: Figure, { meaning }: PrintedFigure): number {
  const factor = factorBetween(own.unit, first.unit);
  if (factor === undefined)
    throw new Error(`it printed "${own.line}", whose unit is not that of "${first.line}"`);
  return meaning === "rate" ? value * factor : 1 / (value * factor);
}

export async function runPrintedBlock(block: Block, tests: Test[]): Promise<void> {
  const { workload, limits, number } = block;
  const { printed: wanted } = workload;
  if (!wanted) throw new Error("the workload does not say where its figure is");
  const { pattern } = wanted;

  async function measure(test: Test, arm: string): Promise<void> {
    let match: Match | undefined;
    const child = await runToEnd(commandOf(block, arm, [test]), limits, (line) => {
      match = lastMatchIn(line, pattern) ?? match;
      return false;
    });
    let sample;
    try {
      if (!match) throw new Error(`no line matches /${pattern}/`);
      const { value, ...printed } = figureIn(match, pattern);
      const first = block.firstPrinted() ?? printed;
      sample = { score: scoreOf(value, printed, first, wanted as PrintedFigure), printed };
    } catch (error) {
      throw child.fault("bad-output", messageOf(error));
    }
    const { name } = test;
    block.record({ type: "score", block: number, test: name, arm, figure: name, ...sample });
  }

  for (const test of tests) {
    await new RunningArms(block, test.name).each((arm) => measure(test, arm));
    block.advance(test.name, 1);
  }
}
