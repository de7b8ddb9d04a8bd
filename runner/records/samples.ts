// Every number that is compared between arms is a sample, whichever line of the records has it.

import { group } from "d3-array";
import { type Entry, type EntryOf, type RecordFile, entriesOf } from "./format.js";

/** Its `test` is the name of a score. Its `value` is a cost: more is worse. */
type Sample = Omit<EntryOf<"sample">, "type">;

const sum = (values: number[]): number => values.reduce((total, value) => total + value);

export function samplesOf(entry: Entry): Sample[] {
  if (entry.type === "block-end") return [];
  const { block, test, arm } = entry;
  switch (entry.type) {
    case "sample":
      return [entry];
    case "turns":
      // A sum and not a median, which would discard the cost of garbage collection.
      return [{ block, test, arm, metric: "time", value: sum(entry.ms) / sum(entry.iterations) }];
    case "percentiles":
      return ["50", "99"].flatMap((percentile) => {
        const value = entry.ms[percentile];
        return value ? { block, test, arm, metric: `p${percentile}`, value } : [];
      });
    case "score":
      return [{ block, test: entry.figure, arm, metric: "time", value: 1 / entry.score }];
    case "load":
    case "memory":
      return Object.entries(entry.type === "load" ? entry.values : entry.sizes).map(
        ([metric, value = NaN]) => ({ block, test, arm, metric, value }),
      );
    default:
      return [];
  }
}

/** Unfinished blocks are left out: a block is one pass over every test, in one boot. */
export function finishedBlocksOf(files: Pick<RecordFile, "entries">[]): Entry[][] {
  return files.flatMap(({ entries }) => {
    const byBlock = group(entries, ({ block }) => block);
    return entries
      .filter(({ type }) => type === "block-end")
      .map(({ block }) => byBlock.get(block) ?? []);
  });
}

export const ofType = <Type extends Entry["type"]>(
  type: Type,
  blocks: Entry[][],
): EntryOf<Type>[] =>
  entriesOf(
    type,
    blocks.map((entries) => ({ entries })),
  );
