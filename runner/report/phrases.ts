// Wording that every format shares.

import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import type { Host, Proof } from "../records/format.js";

export function percent(fraction: number): string {
  const digits = (fraction * 100).toFixed(1);
  return `${digits === "-0.0" ? "0.0" : digits}%`;
}

export function overheadOf({ overhead }: Effect): string {
  return overhead === null ? "n/a" : percent(overhead);
}

export function intervalOf({ overhead, low, high }: Effect): string {
  if (low !== null && high !== null) return `[${percent(low)}, ${percent(high)}]`;
  return overhead === null ? "" : "[needs 2 blocks]";
}

export function figureOf(effect: Effect): string {
  return `${overheadOf(effect)} ${intervalOf(effect)}`.trim();
}

/** Says what the mitigation is set against, unless that is the baseline. */
function stepOf({ mitigation, with: on, without }: Effect): string {
  if (without.length === 0) return mitigation;
  const isOnTop = without.every((name) => on.includes(name));
  return isOnTop ? `+ ${mitigation}` : `${mitigation}, dependency alone`;
}

/** Marked wherever it is shown, if it is not proved. */
export function nameOf(effect: Effect): string {
  return effect.proof === "unverified" ? `${stepOf(effect)} (unverified)` : stepOf(effect);
}

/** An interval that includes zero bounds the cost. It does not show that there is none. */
function readingOf({ kind, reason, proof, low, high }: Effect): string {
  if (reason !== null) return proof === "unavailable" ? "see Proofs" : reason;
  if (kind === "control") return "the noise floor";
  if (low === null || high === null || low > 0) return "";
  return high < 0 ? "faster" : `at most ${percent(Math.ceil(high * 1000) / 1000)}`;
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
  return `${plan.suite} on ${plan.engine.name} ${plan.engine.version}, ${plan.scoring}, ${count}`;
}

export const wholeSuite = (result: Result): Effect[] =>
  result.effects.filter(({ test }) => test === null);

/** The first row is the heading. */
export type Table = string[][];

export function summaryTable(result: Result): Table {
  return [
    ["Mitigation", "Overhead", "95% interval", "Proof", ""],
    ...wholeSuite(result).map((effect) => [
      stepOf(effect),
      overheadOf(effect),
      intervalOf(effect),
      effect.kind === "control" ? "" : effect.proof,
      readingOf(effect),
    ]),
  ];
}

export const byTestCaption = "By test. Each column's intervals hold together at 95%.";

/** Empty where it would repeat the summary. */
export function byTestTable(result: Result): Table {
  const figures = result.plan.tests.flatMap((test) => test.figures);
  if (figures.length < 2) return [];
  const measured = result.effects.filter(({ proof }) => proof !== "unavailable");
  const rowOf = (figure: string | null): Effect[] => measured.filter(({ test }) => test === figure);
  return [
    ["Test", ...rowOf(null).map(nameOf)],
    ...figures.map((figure) => [figure, ...rowOf(figure).map(figureOf)]),
  ];
}

/** Lists by their headings, without the empty ones. */
export function remarksOn({ plan, proofs, failures, warnings }: Result): [string, string[]][] {
  const lists = {
    Proofs: proofs.map(describeProof),
    Failures: failures.map(
      ({ test, arm, block, kind, message }) =>
        `${test}, ${arm} arm, block ${block} (${kind}): ${message}`,
    ),
    Warnings: warnings,
    Notes: ["Overhead is time with / time without - 1.", ...plan.notes],
  };
  return Object.entries(lists).filter(([, items]) => items.length > 0);
}
