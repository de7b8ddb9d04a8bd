import { mean } from "d3-array";
import { type Samples, figuresOf } from "./costs.js";

/** One arm's own figure, as a geometric mean over blocks. It holds for this host and its load. */
export interface Level {
  /** Null for the whole suite. */
  test: string | null;
  metric: string;
  arm: string;
  value: number | null;
  unit: string;
}

export function levelsOf({ plan, metric, blocks, failures }: Samples): Level[] {
  const { tests, arms, metrics } = plan;
  const unit = metrics ? { name: metrics[metric] ?? "", perMs: 1 } : plan.unit;
  if (!unit) return [];
  const logCost = (figure: string, arm: string): number => {
    const test = tests.find(({ figures }) => figures.includes(figure))?.name;
    if (failures.some((each) => each.test === test && each.arm === arm)) return NaN;
    return mean(blocks, (costs) => costs.get(figure)?.get(arm)) ?? NaN;
  };
  const all = figuresOf(plan);
  // Only scores have a mean that their suite defines.
  const rows = unit.name === "score" && all.length > 1 ? [null, ...all] : all;
  return rows.flatMap((test) =>
    arms.map(({ name: arm }) => {
      const logs = (test === null ? all : [test]).map((figure) => logCost(figure, arm));
      const cost = logs.every(Number.isFinite) ? Math.exp(mean(logs) ?? NaN) : null;
      return {
        test,
        metric,
        arm,
        value: cost && (unit.perMs ? cost * unit.perMs : 1 / cost),
        unit: unit.name,
      };
    }),
  );
}
