// What lies behind a ratio: the two arms' own figures, and each block's reading.

import { type Samples, contrastOf, figuresOf } from "./costs.js";
import { type Effect, comparisonOf, weightsOf } from "./effects.js";
import { type Level, levelOf } from "./levels.js";
import type { Result } from "./results.js";

const samplesOf = ({ samples }: Result, { metric }: Effect): Samples =>
  samples.find((each) => each.metric === metric) as Samples;

/** Each block's overhead. An effect that has no figure has none. */
export function overheadsByBlock(result: Result, effect: Effect): number[] {
  if (effect.overhead === null) return [];
  const figures = effect.test === null ? figuresOf(result.plan) : [effect.test];
  const weights = weightsOf(comparisonOf(result.plan, effect));
  return contrastOf(samplesOf(result, effect).blocks, figures, weights)
    .filter(Number.isFinite)
    .map(Math.expm1);
}

/** Without the mitigation and with it, where the effect is the ratio of those. */
export function levelsBehind(result: Result, effect: Effect): Level[] {
  if (effect.overhead === null || effect.kind === "interaction") return [];
  const { withoutArm, withArm } = comparisonOf(result.plan, effect);
  return [withoutArm, withArm].map((arm) => levelOf(samplesOf(result, effect), effect.test, arm));
}
