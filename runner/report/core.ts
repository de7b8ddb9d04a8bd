// What a report says of the core's two states.

import { inState, shareOfState } from "../analyse/by-core.js";
import { scoresOf } from "../analyse/costs.js";
import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { type CoreState, coreStates } from "../system/core-states.js";
import { percent } from "../system/text.js";
import { figureOf, nameOf, wholeSuite } from "./phrases.js";
import type { Captioned } from "./tables.js";
import { type Unit, inUnit, measureOf } from "./view.js";

export function shareOf({ core, plan }: Result, state: CoreState): number | null {
  return core.costs && shareOfState(core.costs[state], scoresOf(plan));
}

export function cellInState(unit: Unit, effect: Effect, state: CoreState): string {
  if (!effect.byCore) return "n/a";
  return effect.byCore[state] ? figureOf(inUnit(unit, inState(effect, state))) : "too rare";
}

export function coreTables(result: Result, unit: Unit): Captioned[] {
  const effects = wholeSuite(result).filter(({ byCore }) => byCore);
  if (effects.length === 0) return [];
  const qualifier = result.core.proof === "unverified" ? " (unverified)" : "";
  const headings = coreStates.map(
    (state) => `Core ${state}, ${percent(shareOf(result, state) ?? NaN)} of the time`,
  );
  const rows = effects.map((effect) => [
    nameOf(effect),
    ...coreStates.map((state) => cellInState(unit, effect, state)),
  ]);
  return [
    [
      `${measureOf(unit)} with the core's other hardware thread idle, and busy${qualifier}.`,
      [["Mitigation", ...headings], ...rows],
    ],
  ];
}
