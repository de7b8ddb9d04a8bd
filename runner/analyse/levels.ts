import { mean } from "d3-array";
import { type Samples, columnOf, scoresOf } from "./costs.js";

/** One arm's own figure, as a geometric mean over blocks. It holds for this host and its load. */
export interface Level {
  /** Null for the whole suite. */
  test: string | null;
  metric: string;
  arm: string;
  value: number | null;
  unit: string;
}

/** How a cost is shown: as a multiple of itself, or else as its inverse, a score. */
export function scaleOf({ plan, metric }: Samples): {
  unit: string;
  valueOf: (logCost: number) => number | null;
} {
  const { metrics, unit = { name: "ms an iteration", perMs: 1 } } = plan;
  const { name, perMs } = metrics ? { name: metrics[metric] ?? "", perMs: 1 } : unit;
  const valueOf = (logCost: number): number | null => {
    if (!Number.isFinite(logCost)) return null;
    return perMs ? Math.exp(logCost) * perMs : 1 / Math.exp(logCost);
  };
  return { unit: name, valueOf };
}

/** Over several tests, it is their geometric mean. */
function levelOf(samples: Samples, test: string | null, arm: string): Level {
  const { plan, metric, blocks, failures } = samples;
  const logCost = (score: string): number => {
    const owner = plan.tests.find(({ figures: scores }) => scores.includes(score))?.name;
    if (failures.some((each) => each.test === owner && each.arm === arm)) return NaN;
    return mean(columnOf(blocks, score, arm)) ?? NaN;
  };
  const logs = (test === null ? scoresOf(plan) : [test]).map(logCost);
  const { unit, valueOf } = scaleOf(samples);
  const value = logs.every(Number.isFinite) ? valueOf(mean(logs) ?? NaN) : null;
  return { test, metric, arm, value, unit };
}

export function levelsOf(samples: Samples): Level[] {
  const { plan } = samples;
  const all = scoresOf(plan);
  // Only scores have a mean that their suite defines.
  const rows = scaleOf(samples).unit === "score" && all.length > 1 ? [null, ...all] : all;
  return rows.flatMap((test) => plan.arms.map(({ name }) => levelOf(samples, test, name)));
}
