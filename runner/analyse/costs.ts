import { group, mean, rollup, sum } from "d3-array";
import { type EntryOf, type Plan, type RecordFile, entriesOf } from "../records/format.js";

/** The logarithm of what one block took, by figure and then by arm. */
export type BlockCosts = Map<string, Map<string, number>>;

export const metricsOf = ({ metrics }: Plan): string[] => Object.keys(metrics ?? { time: "" });

type Sample = EntryOf<"turns" | "score" | "load">;

const figureOf = (sample: Sample): string =>
  sample.type === "score" ? sample.figure : sample.test;

/** A sum and not a median, which would discard the cost of garbage collection. */
function logCostOf(sample: Sample, metric: string): number {
  if (sample.type === "load") return Math.log(sample.values[metric] ?? NaN);
  if (sample.type === "score") return -Math.log(sample.score);
  return Math.log(sum(sample.ms) / sum(sample.iterations));
}

/** Unfinished blocks are left out: a block is one pass over every test, in one boot. */
export function costsOfFinishedBlocks(
  files: Pick<RecordFile, "entries">[],
  metric = "time",
): BlockCosts[] {
  // The loads that lack a metric may be the slowest, so the others are no fair sample of it.
  const lacking = entriesOf("load", files).filter(({ values }) => !(metric in values));
  const isFair = ({ test, arm }: Sample): boolean =>
    !lacking.some((load) => load.test === test && load.arm === arm);
  return files.flatMap((file) => {
    const samples = (["turns", "score", "load"] as const).flatMap((type) =>
      entriesOf(type, [file]),
    );
    const byBlock = group(samples.filter(isFair), ({ block }) => block);
    return entriesOf("block-end", [file]).map(({ block }) =>
      rollup(
        byBlock.get(block) ?? [],
        (parts) => mean(parts, (part) => logCostOf(part, metric)) ?? NaN,
        figureOf,
        ({ arm }) => arm,
      ),
    );
  });
}

/**
 * Each block's weighted sum of the arms' log costs. The figures weigh equally, as in a geometric
 * mean of scores. A block that lacks one gives NaN.
 */
export function contrastOf(
  blocks: BlockCosts[],
  figures: string[],
  weights: Record<string, number>,
): number[] {
  return blocks.map((costs) => {
    const terms = figures.flatMap((figure) =>
      Object.entries(weights).map(([arm, weight]) => weight * (costs.get(figure)?.get(arm) ?? NaN)),
    );
    return terms.every(Number.isFinite) ? sum(terms) / figures.length : NaN;
  });
}
