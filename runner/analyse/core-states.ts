// What each arm costs with the core alone, and with it shared. measure/core.md has the method.

import { group, groups, mean, range, rollup, sum } from "d3-array";
import type { EntryOf } from "../records/format.js";
import { type CoreState, isSharedAt } from "../system/core-states.js";
import { Costs } from "./costs.js";

export const sharedFractionOf = (level: number, widths: number[] = []): number =>
  mean(widths, (width) => Number(isSharedAt(level, width))) ?? NaN;

/** Below this share of a subtest's time, a state's cost would be guessed from mixed turns. */
const leastShare = 0.03;
const ridge = 0.005;

export interface StateCosts {
  /** The jackknife's pseudo-values, which can be averaged and contrasted as blocks are. */
  blocks: Costs;
  /** For each test, each block's milliseconds in this state, and in all. */
  times: Map<string, { within: number; all: number }[]>;
}

/**
 * Sums over turns, where `a` is the fraction of a turn in one state and `b` that in the other:
 * ms·a², ms·ab, ms·b², iterations·a and iterations·b.
 */
type Moments = [number, number, number, number, number];

function momentsOf({ ms, iterations }: EntryOf<"turns">, within: number[]): Moments {
  const total = (of: (a: number, b: number) => number, by: number[]): number =>
    sum(within, (a, turn) => of(a, 1 - a) * (by[turn] ?? NaN));
  return [
    total((a) => a * a, ms),
    total((a, b) => a * b, ms),
    total((_, b) => b * b, ms),
    total((a) => a, iterations),
    total((_, b) => b, iterations),
  ];
}

const added = (all: Moments[]): Moments =>
  range(5).map((n) => sum(all, (moments) => moments[n])) as Moments;

/**
 * A turn's iterations are its time in each state times that state's rate. This solves for one
 * rate. Every turn counts, so no collection is lost, and where none is mixed it is a plain sum.
 */
function logCostOf([aa, ab, bb, a, b]: Moments, least: number): number {
  const total = aa + 2 * ab + bb;
  // A few stray readings cannot give the other state's rate, so it is drawn towards this one's.
  const pull = ridge * total;
  const ms = aa - (ab * (ab - pull)) / (bb + pull);
  const iterations = a - (ab * b) / (bb + pull);
  return ms > least * total && iterations > 0 ? Math.log(ms / iterations) : NaN;
}

function pseudoValuesOf(byBlock: Moments[]): number[] {
  const [all, { length }] = [added(byBlock), byBlock];
  const whole = logCostOf(all, leastShare);
  if (length === 1) return [whole];
  const values = byBlock.map((own) => {
    const others = all.map((total, n) => total - (own[n] ?? NaN)) as Moments;
    return -(length - 1) * logCostOf(others, leastShare / 2);
  });
  // Centred on the estimate itself: the jackknife gives the spread alone.
  const centre = sum(values) / length;
  return values.map((value) => (values.every(Number.isFinite) ? whole + value - centre : NaN));
}

/** Each finished block has its turns, and what the probe reads while the core is alone. */
export function costsInState(
  state: CoreState,
  blocks: { turns: EntryOf<"turns">[]; level: number }[],
): StateCosts {
  const samples = blocks.flatMap(({ turns, level }, block) =>
    turns.map((entry) => {
      const shared = entry.ms.map((_, turn) => sharedFractionOf(level, entry.widths?.[turn]));
      const within = shared.map((fraction) => (state === "shared" ? fraction : 1 - fraction));
      return { ...entry, block, moments: momentsOf(entry, within) };
    }),
  );
  const momentsByBlock = (some: typeof samples): Moments[] => {
    const byBlock = group(some, ({ block }) => block);
    return blocks.map((_, n) => added((byBlock.get(n) ?? []).map(({ moments }) => moments)));
  };

  const costs = new Costs(blocks.length);
  for (const [test, ofTest] of groups(samples, ({ test }) => test)) {
    for (const [arm, ofArm] of groups(ofTest, ({ arm }) => arm)) {
      const subtests = groups(ofArm, ({ part }) => part).map(([, own]) =>
        pseudoValuesOf(momentsByBlock(own)),
      );
      const column = costs.column(test, arm);
      // Not d3's mean, which would pass over a subtest that lacks the state.
      for (const n of column.keys())
        column[n] =
          subtests.reduce((total, values) => total + (values[n] ?? NaN), 0) / subtests.length;
    }
  }
  const timesOf = (ofTest: typeof samples): { within: number; all: number }[] =>
    momentsByBlock(ofTest).map(([aa, ab, bb]) => ({ within: aa + ab, all: aa + 2 * ab + bb }));
  return { blocks: costs, times: rollup(samples, timesOf, ({ test }) => test) };
}
