// Which of two mitigations is cheaper, in a study that has neither, each and both.

import { facts } from "../study/facts.js";
import { type Plan, isInBrowsers, listedMetricsOf } from "../study/plan.js";
import type { Weights } from "./costs.js";
import { type Effect, comparisonOf, costsIn } from "./effects.js";
import type { Result } from "./results.js";
import { type Estimate, fromLogs } from "./statistics.js";

/** Its estimate is of the first against the second. */
export interface Choice extends Estimate {
  metric: string;
  first: string;
  second: string;
  doubts: Effect["doubts"];
  /** Null where the interval includes zero, or a figure is in doubt. */
  cheaper: string | null;
}

type Alternatives = Pick<Choice, "first" | "second" | "doubts"> & { weights: Weights };

/** The study's two steps, if each has a figure against the baseline. */
export function alternativesIn(
  { plan, effects }: Result,
  metric: string,
): Alternatives | undefined {
  const steps = effects.filter(
    (each) => each.kind === "step" && each.test === null && each.metric === metric,
  );
  const isAlone = ({ without, overhead }: Effect): boolean =>
    without.length === 0 && overhead !== null;
  if (steps.length !== 2 || !steps.every(isAlone)) return undefined;
  const [first = "", second = ""] = steps.map(({ mitigation }) => mitigation);
  const weights = Object.fromEntries(
    steps.map((step, n) => [comparisonOf(plan, step).withArm, n ? -1 : 1]),
  );
  return { first, second, weights, doubts: [...new Set(steps.flatMap((step) => step.doubts))] };
}

function comparedMetricsOf(plan: Plan): string[] {
  if (plan.settings.tenants) return listedMetricsOf(plan);
  return isInBrowsers(plan) ? ["time", "cpu", "memory"] : [];
}

export function choicesIn(result: Result): Choice[] {
  return comparedMetricsOf(result.plan).flatMap((metric): Choice[] => {
    const alternatives = alternativesIn(result, metric);
    if (!alternatives) return [];
    const { first, second, weights, doubts } = alternatives;
    const estimate = fromLogs(costsIn(result, metric).estimate(facts.scores(result.plan), weights));
    const cheaper = (estimate.high ?? 0) < 0 ? first : (estimate.low ?? 0) > 0 ? second : null;
    return [
      { metric, first, second, ...estimate, doubts, cheaper: doubts.length > 0 ? null : cheaper },
    ];
  });
}
