// Orders mitigations by their cost, among figures that can be compared.

import { groups, least, sort } from "d3-array";
import type { Effect } from "./effects.js";
import { isWithin } from "./line-up.js";
import { type Result, headlineEffects } from "./results.js";
import { isPoint } from "./trends.js";

export interface Ranking {
  /** They share a machine, an edition and a state of the core. */
  results: [Result, ...Result[]];
  /** One for each mitigation, the cheapest first. */
  steps: Effect[];
}

/** A step against its detached variant is only a part of its cost. */
const isWholeCost = (effect: Effect): boolean =>
  effect.kind === "step" &&
  isWithin(effect.without, effect.with) &&
  effect.high !== null &&
  isPoint(effect);

/** Against the baseline if it can be, and then from the most blocks. */
const fittestOf = (steps: Effect[]): Effect =>
  least(steps, (a, b) => a.without.length - b.without.length || b.blocks - a.blocks) as Effect;

/** The longest first. */
export function rankingsOf(all: Result[]): Ranking[] {
  const alike = groups(all, ({ host, edition, state }) => `${host.id} ${edition} ${state}`);
  const rankings = alike.map(([, results]) => {
    const steps = results.flatMap(headlineEffects).filter(isWholeCost);
    const fittest = groups(steps, ({ mitigation }) => mitigation).map(([, own]) => fittestOf(own));
    return { results, steps: sort(fittest, ({ overhead }) => overhead) } as Ranking;
  });
  return sort(
    rankings.filter(({ steps }) => steps.length > 1),
    ({ steps }) => -steps.length,
  );
}
