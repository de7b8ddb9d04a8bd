// What lies behind a ratio: the two arms' own figures, and each block's reading.

import { mean } from "d3-array";
import { type Samples, contrastOf, scoresOf } from "./costs.js";
import { type Effect, comparisonOf, weightsOf } from "./effects.js";
import type { Level } from "./levels.js";
import type { Result } from "./results.js";

const samplesOf = ({ samples }: Result, { metric }: Effect): Samples =>
  samples.find((each) => each.metric === metric) as Samples;

/** Each block's overhead. An effect that has no figure has none. */
export function overheadsByBlock(result: Result, effect: Effect): number[] {
  if (effect.overhead === null) return [];
  const scores = effect.test === null ? scoresOf(result.plan) : [effect.test];
  const weights = weightsOf(comparisonOf(result.plan, effect));
  return contrastOf(samplesOf(result, effect).blocks, scores, weights)
    .filter(Number.isFinite)
    .map(Math.expm1);
}

/** Without the mitigation and with it, as geometric means over the effect's tests. */
export function levelsBehind({ plan, levels }: Result, effect: Effect): Pick<Level, "value">[] {
  if (effect.overhead === null || effect.kind === "interaction") return [];
  const { withoutArm, withArm } = comparisonOf(plan, effect);
  const own = levels.filter(
    ({ test, metric }) =>
      test !== null && test === (effect.test ?? test) && metric === effect.metric,
  );
  return [withoutArm, withArm].map((name) => {
    const logs = own.filter(({ arm }) => arm === name).map(({ value }) => Math.log(value ?? NaN));
    return { value: logs.every(Number.isFinite) ? Math.exp(mean(logs) ?? NaN) : null };
  });
}
