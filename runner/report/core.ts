// What a report says of the core's two states.

import { inState, shareOfState } from "../analyse/by-core.js";
import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { leastWaiting } from "../records/format.js";
import { facts } from "../study/facts.js";
import { hasSeveralMetrics } from "../study/plan.js";
import { type CoreState, coreStates } from "../system/core-states.js";
import { listOf, percent } from "../system/text.js";
import { figureIn, nameOf, sentences, wholeSuite, withCore } from "./phrases.js";
import { type Captioned, captioned } from "./pieces.js";
import { type Unit, measureOf } from "./view.js";

export function shareOf({ core, plan }: Result, state: CoreState): number | null {
  return core.costs && shareOfState(core.costs[state], facts.scores(plan));
}

/** Says which turns the summary is of. Without a state, there is nothing to choose from. */
function describeTurns(result: Result): string | undefined {
  const { state } = result;
  if (!result.core.costs) return undefined;
  if (!state)
    return "These figures are over all turns, since the core was too seldom in the state that was wanted.";
  const sibling = state === "alone" ? "idle" : "busy";
  const which = hasSeveralMetrics(result.plan) ? "The figures for time" : "These figures";
  return sentences([
    `${which} are ${withCore(state)}: they use only the ${percent(shareOf(result, state) ?? NaN)} of the run in which the CPU core's other hardware thread was ${sibling}.`,
    result.core.proof === "unverified" && "That state changed too seldom to be verified.",
  ]);
}

export function describeSummary(result: Result): string {
  const waits = result.sensitivity
    .filter(({ waiting }) => Number(waiting) >= leastWaiting)
    .map(
      ({ test, waiting }) =>
        `${test} waits for ${percent(waiting ?? NaN)} of its time, which dilutes its overhead.`,
    );
  return sentences([...waits, describeTurns(result)]);
}

export function cellInState(unit: Unit, effect: Effect, state: CoreState): string {
  if (!effect.byCore) return "n/a";
  return effect.byCore[state] ? figureIn(unit, inState(effect, state)) : "too rare";
}

export function coreTables(result: Result, unit: Unit): Captioned[] {
  const effects = wholeSuite(result).filter(({ byCore }) => byCore);
  const headings = coreStates.map(
    (state) => `Core ${state}, ${percent(shareOf(result, state) ?? NaN)} of the time`,
  );
  const rows = effects.map((effect) => [
    nameOf(effect),
    ...coreStates.map((state) => cellInState(unit, effect, state)),
    figureIn(unit, effect),
  ]);
  const filledIn = coreStates.flatMap((state) => {
    const tests = [...new Set(effects.flatMap(({ byCore }) => byCore?.[state]?.filledIn ?? []))];
    if (tests.length === 0) return [];
    return ` The core was too seldom ${state} in ${listOf(tests)}, so that part is worked out from the other state, and the intervals are wider.`;
  });
  const caption = `${measureOf(unit)} with the core's other hardware thread idle, and busy.${result.core.proof === "unverified" ? " The states are unverified." : ""}${filledIn.join("")}`;
  return captioned(caption, [["Mitigation", ...headings, "All turns"], ...rows]);
}
