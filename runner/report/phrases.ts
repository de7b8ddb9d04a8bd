// Wording that every format shares.

import { groups } from "d3-array";
import { inState } from "../analyse/by-core.js";
import type { Printed } from "../analyse/commands.js";
import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import type { Estimate, Mean } from "../analyse/statistics.js";
import { type Host, type Proof, type Sensitivity, leastWaiting } from "../records/format.js";
import { hasSeveralMetrics, takesTurns } from "../study/plan.js";
import type { CoreState } from "../system/core-states.js";
import { formatMilliseconds, listOf, percent, printable } from "../system/text.js";
import { describeNotes } from "./notes.js";
import { describeTraffic } from "./traffic.js";
import { type Unit, inUnit } from "./view.js";
import { describeStall, describeWarning } from "./warnings.js";

export function overheadOf({ overhead }: Estimate): string {
  return overhead === null ? "n/a" : percent(overhead);
}

export function intervalOf({ overhead, low, high, kind }: Estimate & { kind?: string }): string {
  if (low !== null && high !== null) return `[${percent(low)}, ${percent(high)}]`;
  return overhead === null ? "" : `[needs 2 ${kind === "boot" ? "boots of each" : "blocks"}]`;
}

export function withInterval(
  { value, low, high }: Mean,
  format: (value: number) => string,
): string {
  if (value === null) return "n/a";
  return low === null || high === null
    ? format(value)
    : `${format(value)} [${format(low)}, ${format(high)}]`;
}

type Doubted = Partial<Pick<Effect, "doubts">>;

export const markOf = ({ doubts = [] }: Doubted): string =>
  doubts.length > 0 ? " (in doubt)" : "";

export function figureOf(estimate: Estimate & Doubted & { kind?: string }): string {
  return `${overheadOf(estimate)} ${intervalOf(estimate)}`.trim() + markOf(estimate);
}

export const figureIn = (unit: Unit, estimate: Estimate & Doubted): string =>
  figureOf(inUnit(unit, estimate));

export function addedTimeOf({ addedMs }: { addedMs: number | null }): string | undefined {
  if (addedMs === null) return undefined;
  return `${addedMs < 0 ? "-" : "+"}${formatMilliseconds(Math.abs(addedMs))}`;
}

export const withCore = (state?: CoreState | null): string =>
  state ? `with the core ${state}` : "over all turns";

export type Named = Pick<Effect, "kind" | "mitigation" | "among" | "with" | "without" | "proof">;

/** Says what the mitigation is set against, unless that is the baseline. */
export function stepOf({ kind, mitigation, among, with: on, without }: Named): string {
  if (kind === "boot") return `${on.join(" ") || "default"} vs ${without.join(" ") || "default"}`;
  if (among) return `${mitigation} of ${among.join(", ")}`;
  if (without.length === 0) return mitigation;
  const isOnTop = without.every((name) => on.includes(name));
  return isOnTop ? `+ ${mitigation}` : `${mitigation}, dependency alone`;
}

/** What is not proved is marked wherever it is shown. */
export const caveatOf = ({ proof }: { proof: string }): string =>
  proof === "unverified" ? " (unverified)" : "";

export const nameOf = (effect: Named): string => stepOf(effect) + caveatOf(effect);

/** For a chart, which has no room beside its numbers. */
export const labelOfEffect = (effect: Named & Doubted): string => nameOf(effect) + markOf(effect);

/** A total says what it is of, since that may differ between machines. */
export const nameOfTrend = (trend: Named): string =>
  trend.kind === "total" ? `total of ${listOf(trend.with)}${caveatOf(trend)}` : nameOf(trend);

export type Readable = Estimate & Doubted & Pick<Effect, "kind" | "metric" | "reason" | "proof">;

const doubtWords: Record<Effect["doubts"][number], string> = {
  insensitive: "a known slowdown does not show in it",
  "empty-call": "it does about as much as an empty call",
  "first-call": "the work is in the first call, which is not timed",
  "results-differ": "the arms' results differ",
  "missing-frames": "the page lacked its cross-site frames",
  "uneven-frames": "the arms loaded different frames",
  "missing-scripts": "the page lacked most of its scripts",
  drift: "its calls grow slower",
  "unchecked-calls": "its calls were not checked",
  "never-varies": "the printed figure never varies",
  "lines-differ": "the figure came from different lines",
  "left-running": "it left work running",
  "many-unanswered": "many requests had no answer",
  "uneven-unanswered": "the arms did not load the same page",
  "stalls-kept": "it kept stalling",
  "biased-control": "identical arms differ",
  "changed-host": "the host changed between sittings",
  "debug-build": "the engine has debug checks",
  "other-copy": "another copy of the browser was running",
};

export const describeDoubts = ({ doubts = [] }: Doubted): string =>
  doubts.length > 0 ? `in doubt: ${doubts.map((name) => doubtWords[name]).join(", and ")}` : "";

/** An interval that includes zero bounds the cost. It does not show that there is none. */
export function readingOf({ kind, metric, reason, proof, low, high, doubts }: Readable): string {
  if (reason !== null) return proof === "unavailable" ? "cannot be toggled here" : reason;
  if (kind === "control") return "the noise floor";
  if (doubts?.length) return describeDoubts({ doubts });
  if (kind === "interaction" || low === null || high === null || low > 0) return "";
  if (high < 0) return ["cpu", "memory", "processes"].includes(metric) ? "less" : "faster";
  // Rounded as the interval is, but never to "free".
  return `at most ${percent(Math.max(high, 0.001))}`;
}

export function labelOf({
  name,
  cpu,
  hypervisor,
  shownAs = name,
}: Host & { shownAs?: string }): string {
  const numbers = `family ${cpu.family}, model ${cpu.model}, stepping ${cpu.stepping}`;
  const guest = hypervisor ? ", as a guest reports them" : "";
  return `${shownAs}: ${cpu.name ?? cpu.vendor} (${numbers}${guest})`;
}

export function describeProof({ mitigation, proof, evidence, isHeld }: Proof): string {
  return `${mitigation}${isHeld ? ", which the study holds on," : ""} is ${proof} (${evidence})`;
}

export function describeSensitivity({ test, shown, waiting }: Sensitivity): string {
  if (shown === null)
    return `${test} could not be tried with a known slowdown, so its sensitivity is unverified`;
  const waits =
    Number(waiting) >= leastWaiting
      ? `, and it waits for ${percent(waiting ?? NaN)} of its time`
      : "";
  return `${test} shows ${Math.round(100 * Math.min(Math.max(shown, 0), 1))}% of a known slowdown${waits}`;
}

export const describeDays = (isCovered: boolean, which = "The intervals"): string =>
  `${which} ${isCovered ? "include" : "do not include"} day-to-day variation.`;

export const sentences = (all: (string | false | null | undefined)[]): string =>
  all.filter(Boolean).join(" ");

export const wholeSuite = (result: Result): Effect[] =>
  result.effects.filter(({ test, metric }) => test === null && metric === "time");

/** The same, in the state of the core that the result leads with. */
export const summaryOf = (result: Result): Effect[] =>
  wholeSuite(result).map((effect) => inState(effect, result.state));

export function describeFailures({ failures }: Result): string[] {
  return groups(failures, ({ arm }) => arm).flatMap(([arm, own]) => [
    `${own.length} in the ${arm} arm`,
    ...own.map(({ test, block, kind, message, command }) => {
      const again = command === undefined ? "" : `\nTo reproduce it: ${command}`;
      return `${test}, ${arm} arm, block ${block} (${kind}): ${message}${again}`;
    }),
  ]);
}

export const describePrinted = ({ line, number }: Printed): string =>
  printable(`The figure is such as ${number} in "${line}".`);

/** Lists by their headings. */
export function remarksOn(result: Result, unit: Unit): Record<string, string[]> {
  const { plan, proofs, warnings } = result;
  const { proof, evidence, ghz } = result.core;
  const clock = ghz === null ? "" : `, and its clock was ${ghz.toFixed(2)} GHz`;
  const onCore = `the core's state is ${proof} (${evidence})${clock}`;
  return {
    Proofs: [
      ...proofs.map(describeProof),
      ...result.sensitivity.map(describeSensitivity),
      ...(takesTurns(plan) ? [onCore] : []),
    ],
    Failures: describeFailures(result),
    Requests: result.traffic.flatMap(describeTraffic),
    Stalls: result.stalls.map(describeStall),
    Warnings: warnings.map(describeWarning),
    Notes: [
      ...(unit === "score" ? ["Score decrease is 1 - time without / time with."] : []),
      ...(unit === "overhead" || hasSeveralMetrics(plan)
        ? ["An overhead of 25% means 1.25 times as much as without the mitigation."]
        : []),
      "The intervals include the noise of this run, but not day-to-day variation.",
      ...describeNotes(plan),
      ...(result.printed ? [describePrinted(result.printed)] : []),
    ],
  };
}
