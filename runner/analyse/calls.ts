// Signs in a script's calls that its figure is not the cost of its work.

import { extent, groups, mean, min, rollup, sum } from "d3-array";
import type { Entry, EntryOf } from "../records/format.js";
import { metricOfLength, requestLengths } from "../study/plan.js";

export type CallDoubt = { test: string; arms: string[] } & (
  | { name: "empty-call"; ms: number; emptyMs: number; isWhole: boolean; takesArgument: boolean }
  | { name: "first-call"; ms: number; firstMs: number }
  /** From the baseline's. `kinds` are those of all arms' results. */
  | { name: "results-differ"; kinds: string[] }
);

/** Below this, a figure is diluted by half or more. */
const leastTimesEmpty = 2;
/** A function that lacks its argument may spend this long on finding that it has nothing to do. */
const leastMsWithoutArgument = 0.0005;

/** A first call that takes this long, and so many times the later ones, did work that they do not. */
const first = { leastMs: 5, leastTimes: 1000, timesOfLookUp: 100_000 };

/** One arm's calls in one block, with the time of each. */
type Calls = EntryOf<"calls"> & { ms: number };

const typicalOf = (own: Calls[], time: "ms" | "emptyMs"): number =>
  Math.exp(mean(own, (calls) => Math.log(calls[time])) ?? NaN);

function emptyCallIn(test: string, blocks: Calls[][]): CallDoubt[] {
  const empty = groups(blocks.flat(), ({ arm }) => arm).flatMap(([arm, own]) => {
    const ms = typicalOf(own, "ms");
    const emptyMs = typicalOf(own, "emptyMs");
    const takesArgument = own.some((calls) => calls.takesArgument);
    const least = Math.max(leastTimesEmpty * emptyMs, takesArgument ? leastMsWithoutArgument : 0);
    const isWhole = own.every(({ result }) => result === undefined);
    return ms < least ? [{ arm, facts: { ms, emptyMs, isWhole, takesArgument } }] : [];
  });
  const arms = empty.map(({ arm }) => arm);
  return empty[0] ? [{ name: "empty-call", test, arms, ...empty[0].facts }] : [];
}

/**
 * Many libraries prepare something on first use, which is no fault. It is one if the later calls
 * only look a result up, or if an arm's cost is in the first call and not in theirs.
 */
function firstCallIn(test: string, blocks: Calls[][]): CallDoubt[] {
  const byArm = rollup(
    blocks.flat(),
    // The fastest, since each is timed once, and unpaired.
    (own) => ({ ms: typicalOf(own, "ms"), firstMs: min(own, ({ firstMs }) => firstMs) ?? 0 }),
    ({ arm }) => arm,
  );
  const [plain, control = plain] = [byArm.get("baseline"), byArm.get("control")];
  if (!plain || !control) return [];
  const timesOf = ({ firstMs, ms }: typeof plain): number => firstMs / ms;
  const [least, most] = extent([plain, control], timesOf) as [number, number];
  if (plain.firstMs < first.leastMs || least < first.leastTimes) return [];
  const noise = 0.1 + 0.9 / blocks.length;
  const arms = [...byArm]
    .filter(([, own]) => least > first.timesOfLookUp || timesOf(own) > most * (1 + noise))
    .map(([arm]) => arm);
  return arms.length > 0 ? [{ name: "first-call", test, arms, ...plain }] : [];
}

const kindOf = ({ result }: Calls): string | undefined => result?.split(" ")[0];

/** A result that is random differs in the control too, and then only its kind can be compared. */
function differenceIn(test: string, blocks: Calls[][]): CallDoubt[] {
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

/** Most of a tenant's request may be its round trip, which one with no call has too. */
function msOfTenantsCall(entries: Entry[], { test, arm }: EntryOf<"calls">): number | undefined {
  const own = entries
    .filter((entry) => entry.type === "sample")
    .filter((entry) => entry.test === test && entry.arm === arm);
  const msOf = (calls: number): number | undefined =>
    own.find(({ metric }) => metric === metricOfLength(calls))?.value;
  const longest = requestLengths.findLast(msOf);
  const fastestConceivable = 1e-7;
  return (
    longest && Math.max((Number(msOf(longest)) - Number(msOf(0))) / longest, fastestConceivable)
  );
}

export function doubtsOfCalls(finished: Entry[][]): CallDoubt[] {
  const blocks = finished.map((entries) => {
    const turns = entries.filter((entry) => entry.type === "turns");
    return entries.flatMap((calls): Calls[] => {
      if (calls.type !== "calls") return [];
      const own = turns.find(({ test, arm }) => test === calls.test && arm === calls.arm);
      if (!own) return [];
      return [
        { ...calls, ms: msOfTenantsCall(entries, calls) ?? sum(own.ms) / sum(own.iterations) },
      ];
    });
  });
  return [...new Set(blocks.flat().map(({ test }) => test))].sort().flatMap((test) => {
    const own = blocks.map((block) => block.filter((calls) => calls.test === test));
    return [...emptyCallIn(test, own), ...firstCallIn(test, own), ...differenceIn(test, own)];
  });
}
