// A cost can change with the load from other guests or cores, which the machine's speed betrays.

import { deviation, mean, sort, sum } from "d3-array";
import { type Estimate, estimateOverhead } from "./statistics.js";

export interface BySpeed {
  /** In the half of the blocks in which the machine was faster, and in the other half. */
  faster: Estimate;
  slower: Estimate;
  /** How much longer the control took in the slower half. */
  slowdown: number;
  /** Of the log ratio with the control's log time. Negative if load hides the cost. */
  correlation: number;
}

const fewestBlocks = 6;

/**
 * The control tells each block's speed. The baseline cannot: its own luck is in every ratio, and
 * would show as a dependence.
 */
export function splitBySpeed(logRatios: number[], controlLogTimes: number[]): BySpeed | null {
  const n = logRatios.length;
  if (n < fewestBlocks || ![...logRatios, ...controlLogTimes].every(Number.isFinite)) return null;
  const spreads = (deviation(logRatios) ?? 0) * (deviation(controlLogTimes) ?? 0);
  if (spreads === 0) return null;

  const paired = logRatios.map((ratio, i) => ({ ratio, time: controlLogTimes[i] ?? NaN }));
  const blocks = sort(paired, ({ time }) => time);
  const meanTime = (some: typeof blocks): number => mean(some, ({ time }) => time) ?? NaN;
  const estimate = (some: typeof blocks): Estimate =>
    estimateOverhead(some.map(({ ratio }) => ratio));
  const [faster, slower] = [blocks.slice(0, n >> 1), blocks.slice(n >> 1)];
  const centre = meanTime(blocks);
  return {
    faster: estimate(faster),
    slower: estimate(slower),
    slowdown: Math.expm1(meanTime(slower) - meanTime(faster)),
    correlation: sum(blocks, ({ ratio, time }) => ratio * (time - centre)) / (n - 1) / spreads,
  };
}
