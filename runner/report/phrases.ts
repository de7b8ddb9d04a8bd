// Wording that every format shares.

import { groups } from "d3-array";
import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import type { Estimate } from "../analyse/statistics.js";
import type { Host, Proof } from "../records/format.js";

export function percent(fraction: number): string {
  const digits = (fraction * 100).toFixed(1);
  return `${digits === "-0.0" ? "0.0" : digits}%`;
}

export function overheadOf({ overhead }: Estimate): string {
  return overhead === null ? "n/a" : percent(overhead);
}

export function intervalOf({ overhead, low, high }: Estimate): string {
  if (low !== null && high !== null) return `[${percent(low)}, ${percent(high)}]`;
  return overhead === null ? "" : "[needs 2 blocks]";
}

export function figureOf(estimate: Estimate): string {
  return `${overheadOf(estimate)} ${intervalOf(estimate)}`.trim();
}

/** Says what the mitigation is set against, unless that is the baseline. */
export function stepOf({ mitigation, among, with: on, without }: Effect): string {
  if (among) return `${mitigation} of ${among.join(", ")}`;
  if (without.length === 0) return mitigation;
  const isOnTop = without.every((name) => on.includes(name));
  return isOnTop ? `+ ${mitigation}` : `${mitigation}, dependency alone`;
}

/** Marked wherever it is shown, if it is not proved. */
export function nameOf(effect: Effect): string {
  return effect.proof === "unverified" ? `${stepOf(effect)} (unverified)` : stepOf(effect);
}

/** An interval that includes zero bounds the cost. It does not show that there is none. */
export function readingOf({ kind, metric, reason, proof, low, high }: Effect): string {
  if (reason !== null) return proof === "unavailable" ? "see Proofs" : reason;
  if (kind === "control") return "the noise floor";
  if (kind === "interaction" || low === null || high === null || low > 0) return "";
  if (high < 0) return ["memory", "processes", "cpu"].includes(metric) ? "less" : "faster";
  return `at most ${percent(Math.ceil(high * 1000) / 1000)}`;
}

export function labelOf({ name, cpu, hypervisor }: Host): string {
  const numbers = `family ${cpu.family}, model ${cpu.model}, stepping ${cpu.stepping}`;
  return `${name}: ${cpu.name} (${numbers}${hypervisor ? ", as a guest reports them" : ""})`;
}

export function describeProof({ mitigation, proof, evidence }: Proof): string {
  return `${mitigation} is ${proof} (${evidence})`;
}

export function titleOf({ plan, blocks }: Result): string {
  const count = `${blocks} ${blocks === 1 ? "block" : "blocks"}`;
  const suite = plan.missing ? `${plan.suite} (partial)` : plan.suite;
  return `${suite} on ${plan.engine.name} ${plan.engine.version}, ${plan.scoring}, ${count}`;
}

export const wholeSuite = (result: Result): Effect[] =>
  result.effects.filter(({ test, metric }) => test === null && metric === "time");

function describeFailures({ failures }: Result): string[] {
  return groups(failures, ({ arm }) => arm).flatMap(([arm, own]) => [
    `${own.length} in the ${arm} arm`,
    ...own.map(({ test, block, kind, message, command }) => {
      const again = command === undefined ? "" : `\nTo reproduce it: ${command}`;
      return `${test}, ${arm} arm, block ${block} (${kind}): ${message}${again}`;
    }),
  ]);
}

/** Lists by their headings, without the empty ones. */
export function remarksOn(result: Result): [string, string[]][] {
  const { plan, proofs, warnings } = result;
  const measure = plan.metrics ? "the metric" : "time";
  const lists = {
    Proofs: proofs.map(describeProof),
    Failures: describeFailures(result),
    Warnings: warnings,
    Notes: [`Overhead is ${measure} with / ${measure} without - 1.`, ...plan.notes],
  };
  return Object.entries(lists).filter(([, items]) => items.length > 0);
}
