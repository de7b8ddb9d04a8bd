// Every reason to doubt a figure. One rule holds for all: the figure is marked wherever it is
// shown, passes no limit, and is no point in a trend.

import { groups, sum } from "d3-array";
import type { Entry, RecordFile, Sensitivity } from "../records/format.js";
import { ofType } from "../records/samples.js";
import { facts } from "../study/facts.js";
import { type Plan, isInBrowsers, listedMetricsOf } from "../study/plan.js";
import { type CallDoubt, doubtsOfCalls } from "./calls.js";
import { type CommandDoubt, doubtsOfCommand } from "./commands.js";
import type { Costs } from "./costs.js";
import { type Drift, driftsIn } from "./drift.js";
import { type PageTraffic, type TrafficDoubt, doubtsOfTraffic } from "./traffic.js";

/** Without a test, arms or a metric, it is of all. */
export type Doubt = { test?: string; arms?: string[]; metric?: string } & (
  | CallDoubt
  | CommandDoubt
  | Drift
  | TrafficDoubt
  | { name: "insensitive"; test: string; shown: number; isPrinted: boolean }
  | { name: "stalls-kept" | "biased-control" | "changed-host" | "unchecked-calls" }
  | { name: "debug-build" }
  | { name: "other-copy"; program: string }
);

/** Of a known slowdown. Fixed work shows all of it, and work that times itself next to none. */
const leastShown = 0.7;
/** Of an arm's time in a test. A smaller stall is noise, which the interval has. */
const mostStalled = 0.05;
/** Identical arms differ so clearly by chance in one study of a thousand. */
const control = { family: 50, leastBias: 0.01 };

/** From the last sitting that made the check, for the tests that its plan still has. */
export function sensitivityIn(files: RecordFile[]): Sensitivity[] {
  const { plan, sensitivity = [] } =
    files.findLast(({ sitting }) => sitting.sensitivity)?.sitting ?? {};
  return sensitivity.filter(({ test }) => plan?.tests.some(({ name }) => name === test));
}

function keptStallsIn(blocks: Entry[][]): Doubt[] {
  const kept = ofType("stall", blocks).filter((each) => !each.isRepeated);
  return groups(kept, ({ test }) => test).flatMap(([test, stalls]): Doubt[] => {
    const windows = ofType("turns", blocks).filter((each) => each.test === test);
    const arms = groups(stalls, ({ arm }) => arm).flatMap(([arm, own]) => {
      const timed = sum(windows, (turns) => (turns.arm === arm ? sum(turns.ms) : 0));
      return sum(own, ({ ms }) => ms) > mostStalled * timed ? arm : [];
    });
    if (arms.length === 0) return [];
    const isOfSuite = stalls.some((stall) => stall.isOfSuite);
    return [{ name: "stalls-kept", test: isOfSuite ? undefined : test, arms }];
  });
}

/** A bias in the time bears on every metric. A browser's many others go by that alone. */
function biasesIn(plan: Plan, costs: Map<string, Costs>): Doubt[] {
  return (isInBrowsers(plan) ? ["time"] : listedMetricsOf(plan)).flatMap((metric): Doubt[] => {
    const weights = { control: 1, baseline: -1 };
    const bias = costs.get(metric)?.estimate(facts.scores(plan), weights, control.family);
    if (Math.max(bias?.low ?? 0, -(bias?.high ?? 0)) <= control.leastBias) return [];
    return [{ name: "biased-control", ...(metric !== "time" && { metric }) }];
  });
}

/** `blocks` are the finished ones of these files. */
export function doubtsIn(
  files: RecordFile[],
  blocks: Entry[][],
  costs: Map<string, Costs>,
  traffic: PageTraffic[],
): Doubt[] {
  const { plan } = (files.at(-1) as RecordFile).sitting;
  const isPrinted = plan.timing === "printed";
  const ofScript = blocks.filter((block) => block.some(({ type }) => type === "calls"));
  const setUps = files.map(({ sitting: { host } }) =>
    JSON.stringify([host.cpu.microcode, host.governor, host.smt]),
  );
  const hazards = files.flatMap(({ sitting }) => sitting.hazards);
  const otherCopy = hazards.find((hazard) => hazard.name === "other-copy");
  const doubts: (Doubt | false | undefined)[] = [
    ...sensitivityIn(files).flatMap(({ test, shown }): Doubt[] =>
      shown !== null && shown < leastShown ? [{ name: "insensitive", test, shown, isPrinted }] : [],
    ),
    ...doubtsOfCalls(ofScript),
    ...doubtsOfCommand(files, blocks),
    ...driftsIn(ofScript),
    ...traffic.flatMap(doubtsOfTraffic),
    ...keptStallsIn(blocks),
    ...biasesIn(plan, costs),
    new Set(setUps).size > 1 && { name: "changed-host" },
    hazards.find((hazard) => hazard.name === "unchecked-calls"),
    hazards.find((hazard) => hazard.name === "debug-build"),
    otherCopy && { ...otherCopy, metric: "memory" },
  ];
  return doubts.filter((doubt) => typeof doubt === "object");
}

/** These say that the repeated calls are not the work, which is no fault in what comes before them. */
const isOfLaterCalls = ({ name }: Doubt): boolean =>
  ["first-call", "empty-call", "drift"].includes(name);

/** Those that bear on a figure of these tests and arms. */
export const doubtsAbout = (
  doubts: Doubt[],
  tests: string[],
  arms: string[],
  metric: string,
): Doubt[] =>
  doubts.filter(
    (doubt) =>
      (doubt.metric ?? metric) === metric &&
      !(isOfLaterCalls(doubt) && ["start-up", "first-call"].includes(metric)) &&
      (doubt.test === undefined || tests.includes(doubt.test)) &&
      (doubt.arms ?? arms).some((arm) => arms.includes(arm)),
  );

export const namesOfDoubts = (doubts: Doubt[]): Doubt["name"][] => [
  ...new Set(doubts.map(({ name }) => name)),
];

/** The names of those that bear on such a figure. */
export const doubtNamesAbout = (...figure: Parameters<typeof doubtsAbout>): Doubt["name"][] =>
  namesOfDoubts(doubtsAbout(...figure));

/** An arm gave another kind of result, such as NaN for a number, so its ratio is no overhead at all. */
export const isVoiding = (doubt: Doubt): boolean =>
  doubt.name === "results-differ" && doubt.kinds.length > 1;
