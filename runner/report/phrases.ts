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
function stepOf({ mitigation, among, with: on, without }: Effect): string {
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
function readingOf({ kind, reason, proof, low, high }: Effect): string {
  if (reason !== null) return proof === "unavailable" ? "see Proofs" : reason;
  if (kind === "control") return "the noise floor";
  if (kind === "interaction" || low === null || high === null || low > 0) return "";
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
  const suite = plan.missing ? `${plan.suite} (partial)` : plan.suite;
  return `${suite} on ${plan.engine.name} ${plan.engine.version}, ${plan.scoring}, ${count}`;
}

export const wholeSuite = (result: Result): Effect[] =>
  result.effects.filter(({ test }) => test === null);

/** The first row is the heading. */
export type Table = string[][];

const shareOf = ({ share }: Effect): string =>
  share ? `${percent(share.value)} [${percent(share.low)}, ${percent(share.high)}]` : "";

export function summaryTable(result: Result): Table {
  const effects = wholeSuite(result);
  const ifShared = (cell: string): string[] => (effects.some(({ share }) => share) ? [cell] : []);
  return [
    ["Mitigation", "Overhead", "95% interval", "Proof", ...ifShared("Share of total"), ""],
    ...effects.map((effect) => [
      stepOf(effect),
      overheadOf(effect),
      intervalOf(effect),
      effect.kind === "control" ? "" : effect.proof,
      ...ifShared(shareOf(effect)),
      readingOf(effect),
    ]),
  ];
}

/** Empty where it would repeat the summary. */
function byTestTable(result: Result): Table {
  const figures = result.plan.tests.flatMap((test) => test.figures);
  if (figures.length < 2) return [];
  const measured = result.effects.filter(({ proof }) => proof !== "unavailable");
  const rowOf = (figure: string | null): Effect[] => measured.filter(({ test }) => test === figure);
  return [
    ["Test", ...rowOf(null).map(nameOf)],
    ...figures.map((figure) => [figure, ...rowOf(figure).map(figureOf)]),
  ];
}

function levelsTable({ levels, plan }: Result): Table {
  const significant = (value: number): string => String(Number(value.toPrecision(4)));
  const rows = groups(levels, ({ test }) => test).map(([test, row]) => [
    test ?? "Whole suite",
    ...row.map(({ value }) => (value === null ? "n/a" : significant(value))),
  ]);
  return rows.length === 0 ? [] : [["Test", ...plan.arms.map(({ name }) => name)], ...rows];
}

function bySpeedTable({ effects }: Result): Table {
  const rows = effects.flatMap((effect) => {
    if (!effect.bySpeed) return [];
    const { faster, slower, correlation } = effect.bySpeed;
    return [[nameOf(effect), figureOf(faster), figureOf(slower), correlation.toFixed(2)]];
  });
  const slowdown = effects.find(({ bySpeed }) => bySpeed)?.bySpeed?.slowdown;
  if (slowdown === undefined) return [];
  const slower = `Slower half (by ${percent(slowdown)})`;
  return [["Mitigation", "Faster half", slower, "Correlation with time"], ...rows];
}

/** Tables by their captions, without the empty ones. */
export function detailsOf(result: Result): [string, Table][] {
  const tables: [string, Table][] = [
    ["By test. Each column's intervals hold together at 95%.", byTestTable(result)],
    [`By arm: ${result.plan.unit?.name}.`, levelsTable(result)],
    ["By the machine's speed in each block, as the control tells it.", bySpeedTable(result)],
  ];
  return tables.filter(([, table]) => table.length > 0);
}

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
  const lists = {
    Proofs: proofs.map(describeProof),
    Failures: describeFailures(result),
    Warnings: warnings,
    Notes: ["Overhead is time with / time without - 1.", ...plan.notes],
  };
  return Object.entries(lists).filter(([, items]) => items.length > 0);
}
