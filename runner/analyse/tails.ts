// How long single calls took, by percentile.

import { groups, mean, min } from "d3-array";
import type { Entry } from "../records/format.js";
import { ofType } from "../records/samples.js";
import { fewestCallsFor } from "../study/plan.js";

export interface Tail {
  test: string;
  arm: string;
  /** The fewest that a block timed. */
  calls: number;
  /** Those that every block has, as geometric means over the blocks. */
  percentiles: { percentile: number; ms: number }[];
}

export function tailsIn(blocks: Entry[][]): Tail[] {
  const all = ofType("percentiles", blocks);
  return groups(all, ({ test, arm }) => JSON.stringify([test, arm])).map(([, own]) => {
    const [{ test, arm, ms: first }] = own as [(typeof own)[number]];
    const percentiles = Object.keys(first)
      .filter((name) => own.every(({ ms }) => name in ms))
      .map((name) => ({
        percentile: Number(name),
        ms: Math.exp(mean(own, ({ ms }) => Math.log(ms[name] ?? NaN)) ?? NaN),
      }))
      .sort((one, other) => one.percentile - other.percentile);
    return { test, arm, calls: min(own, ({ calls }) => calls) ?? 0, percentiles };
  });
}

/** Why one of these tests lacks the metric, if that is a percentile. */
export function whyNoPercentile(
  tails: Tail[],
  tests: string[],
  metric: string,
): string | undefined {
  const wanted = Number(/^p(\d+)$/.exec(metric)?.[1]);
  const lacking = tails.find(
    ({ test, percentiles }) =>
      tests.includes(test) && !percentiles.some(({ percentile }) => percentile === wanted),
  );
  if (!wanted || !lacking) return undefined;
  const needed = fewestCallsFor(wanted);
  return lacking.calls < needed
    ? `too few calls: ${metric} needs ${needed} in a block, and ${lacking.test} had time for ${lacking.calls}`
    : `the calls in ${lacking.test} are too short for the engine's clock`;
}
