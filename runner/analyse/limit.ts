// Sets a study's figures against a limit on the overhead.

import { inState } from "./by-core.js";
import { type Effect, isCost } from "./effects.js";
import { type Result, headlineEffects } from "./results.js";
import { studentsFactor } from "./statistics.js";

export interface LimitVerdict {
  verdict: "below" | "above" | "undecided";
  /** The effects that decide it. */
  effects: Effect[];
}

const costsIn = ({ effects, asides }: Result, metric: string): Effect[] =>
  [...effects, ...asides].filter((effect) => isCost(effect, metric));

/** Each test's steps and total, in the result's state if that test met it. */
export const effectsByTest = (result: Result, metric = "time"): Effect[] =>
  costsIn(result, metric)
    .filter(({ test }) => test !== null)
    .map((effect) => {
      const { state } = result;
      return inState(
        effect,
        state && (effect.byCore?.[state]?.low ?? null) !== null ? state : null,
      );
    });

/**
 * A suite is judged by its mean, and each of a script's benchmarks on its own too. Work that waits
 * could hide any cost in its waits, so its CPU time is judged as well.
 */
export function limitedEffects(result: Result, metric = "time"): Effect[] {
  const isByTest = result.plan.traits.isUsersOwn && result.plan.tests.length > 1;
  // Only the time is known by the state of the core.
  const whole =
    metric === "time"
      ? headlineEffects(result)
      : costsIn(result, metric).filter(({ test }) => !test);
  return [...whole, ...(isByTest ? effectsByTest(result, metric) : [])].flatMap((effect) =>
    effect.cpuTime
      ? [effect, { ...effect, ...effect.cpuTime, metric: "cpu", state: undefined }]
      : effect,
  );
}

/** The low end of its interval, once that is widened to hold together with the others. */
function lowAmong(family: number, effect: Effect): number {
  const { blocks } = (effect.state && effect.byCore?.[effect.state]) ?? effect;
  const [centre, end] = [Math.log1p(effect.overhead ?? NaN), Math.log1p(effect.low ?? NaN)];
  const widening = studentsFactor(blocks - 1, family) / studentsFactor(blocks - 1);
  return Math.expm1(centre - widening * (centre - end));
}

/**
 * Above if any interval lies wholly above, which each further one gives another chance to do.
 * Below only if every one lies wholly below, which more of them only make harder. A figure in
 * doubt is neither. `limits` is how many metrics are judged in this way.
 */
export function judgeAgainst(limit: number, effects: Effect[], limits = 1): LimitVerdict {
  // A test's interval has been widened for the other tests already.
  const family = limits * effects.filter(({ low, test }) => low !== null && !test).length;
  const above = effects.filter(
    (effect) => lowAmong(family, effect) > limit && effect.doubts.length === 0,
  );
  if (above.length > 0) return { verdict: "above", effects: above };
  const open = effects.filter(
    ({ high, doubts }) => high === null || high >= limit || doubts.length > 0,
  );
  if (open.length > 0 || effects.length === 0) return { verdict: "undecided", effects: open };
  return { verdict: "below", effects: effects.filter(({ test }) => !test) };
}
