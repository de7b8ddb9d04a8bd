// An effect in each state of the core.

import { sum } from "d3-array";
import type { EntryOf, Host, RecordFile } from "../records/format.js";
import type { Plan } from "../study/plan.js";
import type { CoreState } from "../system/core-states.js";
import { type CoreProof, proveCore } from "./core-proof.js";
import { type StateCosts, costsByCore } from "./core-states.js";
import { contrastOf, samplesOfFinishedBlocks } from "./costs.js";
import { fullWidthOf } from "./microarchitecture.js";
import { type Estimate, estimateOverhead } from "./statistics.js";

export interface StateEffect extends Estimate {
  /** How many met the state. */
  blocks: number;
  /** Of the timed turns' time. */
  share: number;
}

/** A state that was too rare is null. */
export type ByCore = Record<CoreState, StateEffect | null>;

export interface CoreSamples extends CoreProof {
  /** Null where the state is not known. */
  costs: Record<CoreState, StateCosts> | null;
}

export function coreSamplesOf(
  { plan, host }: { plan: Pick<Plan, "scoring" | "metrics">; host: Host },
  files: Pick<RecordFile, "entries">[],
  control = "control",
): CoreSamples {
  const isProbed = (sample: { type: string }): sample is EntryOf<"turns"> =>
    sample.type === "turns" && (sample as EntryOf<"turns">).widths !== undefined;
  const blocks = samplesOfFinishedBlocks(files)
    .map((samples) => samples.filter(isProbed))
    .filter((turns) => turns.length > 0);
  const proof = proveCore(plan, host, blocks.flat(), control);
  const isKnown = proof.proof === "verified" || proof.proof === "unverified";
  return { ...proof, costs: isKnown ? costsByCore(blocks, fullWidthOf(host.cpu) ?? NaN) : null };
}

/** Each block's time in the state, and in all, over these tests. */
function timesIn({ times }: StateCosts, tests: string[]): { within: number; all: number }[] {
  return times.map((byTest) => ({
    within: sum(tests, (test) => byTest.get(test)?.within),
    all: sum(tests, (test) => byTest.get(test)?.all),
  }));
}

export function shareOfState(costs: StateCosts, tests: string[]): number {
  const times = timesIn(costs, tests);
  return sum(times, ({ within }) => within) / sum(times, ({ all }) => all);
}

function effectIn(
  costs: StateCosts,
  tests: string[],
  weights: Record<string, number>,
  family: number,
): StateEffect | null {
  const values = contrastOf(costs.blocks, tests, weights);
  if (!values.every(Number.isFinite)) return null;
  const blocks = timesIn(costs, tests).filter(({ within, all }) => within > all / 100).length;
  // A block that missed the state adds no degree of freedom.
  const estimate = estimateOverhead(values, family, blocks - 1);
  return { ...estimate, blocks, share: shareOfState(costs, tests) };
}

export function splitByCore(
  { costs }: CoreSamples,
  tests: string[],
  weights: Record<string, number>,
  family = 1,
): ByCore | null {
  if (!costs) return null;
  return {
    alone: effectIn(costs.alone, tests, weights, family),
    shared: effectIn(costs.shared, tests, weights, family),
  };
}

/** The same effect, with the figures of one state. Without a state, it is that of all turns. */
export function inState<Effect extends Estimate & { byCore: ByCore | null }>(
  effect: Effect,
  state?: CoreState | null,
): Effect {
  if (!state) return effect;
  const { overhead = null, low = null, high = null } = effect.byCore?.[state] ?? {};
  return { ...effect, overhead, low, high };
}
