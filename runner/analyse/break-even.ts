// The length of request at which two mitigations cost the same, from requests of several lengths.

import { mean, pairs } from "d3-array";
import { facts } from "../study/facts.js";
import { metricOfLength, requestLengths } from "../study/plan.js";
import { alternativesIn } from "./choices.js";
import { type Effect, costsIn } from "./effects.js";
import type { Result } from "./results.js";
import { type Mean, fromLogs } from "./statistics.js";

/** Its estimate is the milliseconds by which the first mitigation is slower than the second. */
export interface Length extends Mean {
  calls: number;
  /** What such a request takes with neither. */
  ms: number;
}

/** In the milliseconds of a request with neither. One that lies outside the `lengths` is null. */
export interface BreakEven extends Mean {
  first: string;
  second: string;
  /** At the shortest and at the longest of the lengths. Null where that is too close to tell. */
  cheaperIfShort: string | null;
  cheaperIfLong: string | null;
  lengths: Length[];
  doubts: Effect["doubts"];
}

/** Where the difference in time changes its sign, by a straight line between neighbouring lengths. */
function crossingsOf(lengths: Length[], figure: keyof Mean): number[] {
  return pairs(lengths).flatMap(([shorter, longer]) => {
    const [before, after] = [shorter, longer].map((each) => each[figure] ?? NaN);
    if (before === undefined || after === undefined || !(before * after < 0)) return [];
    return shorter.ms + ((longer.ms - shorter.ms) * before) / (before - after);
  });
}

const signOf = ({ low, high }: Mean): number => Number(Number(low) > 0) - Number(Number(high) < 0);

/** Its interval runs from the first length at which neither is clearly cheaper, to the last. */
function crossingIn(lengths: Length[]): Mean {
  const [atStart, atEnd] = [lengths[0], lengths.at(-1)].map((each) => each && signOf(each));
  const values = crossingsOf(lengths, "value");
  // Noise may cross and cross back.
  if (values.length % 2 === 0) return { value: null, low: null, high: null };
  const bounds = [...crossingsOf(lengths, "low"), ...crossingsOf(lengths, "high")];
  return {
    value: values.toSorted((a, b) => a - b)[(values.length - 1) / 2] ?? null,
    low: atStart ? Math.min(...bounds) : null,
    high: atEnd ? Math.max(...bounds) : null,
  };
}

export function breakEvenIn(result: Result): BreakEven | null {
  const alternatives = alternativesIn(result, "time");
  if (!alternatives) return null;
  const { first, second, weights, doubts } = alternatives;
  const secondArm = Object.keys(weights).find((arm) => weights[arm] === -1) ?? "";
  const scores = facts.scores(result.plan);
  const lengths = requestLengths.flatMap((calls): Length[] => {
    const costs = costsIn(result, metricOfLength(calls));
    const logsIn = (arm: string): number[] => costs.contrast(scores, { [arm]: 1 });
    const msIn = (arm: string): number => Math.exp(mean(logsIn(arm)) ?? NaN);
    if (!logsIn("baseline").every(Number.isFinite)) return [];
    const { overhead, ...bounds } = fromLogs(costs.estimate(scores, weights));
    const [value = null, low = null, high = null] = [overhead, bounds.low, bounds.high].map(
      (ratio) => ratio && ratio * msIn(secondArm),
    );
    return [{ calls, ms: msIn("baseline"), value, low, high }];
  });
  if (lengths.length < 2) return null;
  const [cheaperIfShort = null, cheaperIfLong = null] = [lengths[0], lengths.at(-1)].map(
    (each) => [first, null, second][signOf(each as Length) + 1],
  );
  return { first, second, ...crossingIn(lengths), cheaperIfShort, cheaperIfLong, lengths, doubts };
}
