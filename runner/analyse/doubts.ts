// Signs that a script's figure is not the cost of its work.

import { groups, mean, sum } from "d3-array";
import type { EntryOf, RecordFile } from "../records/format.js";
import { inFinishedBlocks } from "./costs.js";

export type Doubt = { test: string; arms: string[] } & (
  | { name: "empty-call"; ms: number; emptyMs: number; isWhole: boolean; takesArgument: boolean }
  /** From the baseline's. `kinds` are those of all arms' results. */
  | { name: "results-differ"; kinds: string[] }
);

/** Below this, a figure is diluted by half or more. */
const leastTimesEmpty = 2;
/** A function that lacks its argument may spend this long on finding that it has nothing to do. */
const leastMsWithoutArgument = 0.0005;

/** A first call that is slow, and later ones that take no more than this, have kept a result. */
const kept = { leastFirstMs: 5, lookUpMs: 0.0001 };

/** One arm's calls in one block, with the time of each. */
type Calls = EntryOf<"calls"> & { ms: number };

function emptyCallIn(test: string, blocks: Calls[][]): Doubt[] {
  const empty = groups(blocks.flat(), ({ arm }) => arm).flatMap(([arm, own]) => {
    const typical = (of: (calls: Calls) => number): number =>
      Math.exp(mean(own, (calls) => Math.log(of(calls))) ?? NaN);
    const [ms, emptyMs] = [typical(({ ms }) => ms), typical(({ emptyMs }) => emptyMs)];
    const takesArgument = own.some((calls) => calls.takesArgument);
    const mayKeep = own.every(({ firstMs = 0 }) => firstMs > kept.leastFirstMs);
    const least = Math.max(
      leastTimesEmpty * emptyMs + (mayKeep ? kept.lookUpMs : 0),
      takesArgument ? leastMsWithoutArgument : 0,
    );
    const isWhole = own.every(({ result }) => result === undefined);
    return ms < least ? [{ arm, facts: { ms, emptyMs, isWhole, takesArgument } }] : [];
  });
  const arms = empty.map(({ arm }) => arm);
  return empty[0] ? [{ name: "empty-call", test, arms, ...empty[0].facts }] : [];
}

const kindOf = ({ result }: Calls): string | undefined => result?.split(" ")[0];

/** A result that is random differs in the control too, and then only its kind can be compared. */
function differenceIn(test: string, blocks: Calls[][]): Doubt[] {
  const differsBy = (of: (calls: Calls) => string | undefined, arm: string): boolean => {
    const rows = blocks.map((block) =>
      ["baseline", "control", arm].map((name) => block.find((calls) => calls.arm === name)),
    );
    const whole = rows.filter((row): row is Calls[] => !row.includes(undefined));
    const values = whole.map((row) => row.map(of));
    return (
      values.every(([baseline, control]) => baseline === control) &&
      values.some(([baseline, , own]) => baseline !== own)
    );
  };
  const arms = [...new Set(blocks.flat().map(({ arm }) => arm))]
    .filter((arm) => differsBy(({ result }) => result, arm) || differsBy(kindOf, arm))
    .sort();
  const kinds = [...new Set(blocks.flat().flatMap((calls) => kindOf(calls) ?? []))].sort();
  return arms.length > 0 ? [{ name: "results-differ", test, arms, kinds }] : [];
}

export function doubtsIn(files: Pick<RecordFile, "entries">[]): Doubt[] {
  const blocks = inFinishedBlocks(["turns", "calls"], files).map((entries) => {
    const turns = entries.filter((entry) => entry.type === "turns");
    return entries.flatMap((calls): Calls[] => {
      if (calls.type !== "calls") return [];
      const own = turns.find(({ test, arm }) => test === calls.test && arm === calls.arm);
      return own ? [{ ...calls, ms: sum(own.ms) / sum(own.iterations) }] : [];
    });
  });
  return [...new Set(blocks.flat().map(({ test }) => test))].sort().flatMap((test) => {
    const own = blocks.map((block) => block.filter((calls) => calls.test === test));
    return [...emptyCallIn(test, own), ...differenceIn(test, own)];
  });
}

/** Those that bear on a figure of these tests and arms. */
export function doubtsAbout(
  doubts: Doubt[],
  tests: { name: string }[],
  arms: string[],
): Doubt["name"][] {
  const own = doubts.filter(
    (doubt) =>
      tests.some(({ name }) => name === doubt.test) && doubt.arms.some((arm) => arms.includes(arm)),
  );
  return [...new Set(own.map(({ name }) => name))];
}
