// The tables and warnings that span machines or boots.

import { groups, sort } from "d3-array";
import { keyOfArms } from "../analyse/comparable.js";
import type { Effect } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import { cpuNameOf } from "../analyse/machines.js";
import { publishedSource } from "../analyse/published.js";
import type { Result } from "../analyse/results.js";
import type { GenerationCost, Trend } from "../analyse/trends.js";
import { type Table, countOf, listOf, percent } from "../support/text.js";
import { figureOf, nameOf, wholeSuite } from "./phrases.js";
import { publishedSteps } from "./published.js";
import { withInterval } from "./tables.js";
import { kernelsOf, placeOf, subjectOf, subjectOfTrend } from "./titles.js";
import { type Unit, type View, inUnit, machineOf, measureOf, valueIn } from "./view.js";

export type Captioned = [caption: string, table: Table];

export function seriesTable(view: View, series: Series): Captioned {
  const effectsIn = (result: Result): Effect[] =>
    wholeSuite(result).filter(({ kind }) => kind !== "interaction");
  const isLacking = ({ proof }: Effect): boolean => proof === "unavailable";
  const all = series.flatMap(effectsIn);
  const measured = new Set(all.filter((each) => !isLacking(each)).map((each) => each.mitigation));
  // A host that lacks a mitigation reads "n/a" in the column of those that have it.
  const columns = all.filter((each) => !(isLacking(each) && measured.has(each.mitigation)));
  const last = ["total", "control"];
  const names = [...new Set(sort(columns, ({ kind }) => last.indexOf(kind)).map(nameOf))];
  const cellOf = (result: Result, name: string): string => {
    const effect = effectsIn(result).find((each) => nameOf(each) === name);
    return effect ? figureOf(inUnit(view.unit, effect)) : "n/a";
  };
  const measure = measureOf(view.unit) + (series[0].plan.metrics ? " (time)" : "");
  return [
    `${measure} by machine: ${subjectOf(view, series[0])}. A total is of what the machine can toggle.`,
    [
      ["CPU", "Machine", "Blocks", ...names],
      ...series.map((result) => [
        cpuNameOf(machineOf(view, result)),
        placeOf(view, result, series),
        String(result.blocks),
        ...names.map((name) => cellOf(result, name)),
      ]),
    ],
  ];
}

function costCell(unit: Unit, cost?: GenerationCost): string {
  if (!cost) return "n/a";
  const spread = cost.spread?.map((overhead) => percent(valueIn(unit, overhead))).join(" to ");
  const machines = spread ? ` (${cost.hosts.length} machines: ${spread})` : "";
  return figureOf(inUnit(unit, cost)) + machines;
}

/** A total says what it is of, since that may differ between machines. */
export const nameOfTrend = (trend: Trend): string =>
  trend.kind === "total" ? `${nameOf(trend)} of ${trend.with.length}` : nameOf(trend);

/** Every generation of these trends, oldest first. */
export function generationsIn(trends: Trend[]): GenerationCost[] {
  const longestFirst = sort(trends, ({ generations }) => -generations.length);
  const all = groups(
    longestFirst.flatMap(({ generations }) => generations),
    ({ microarchitecture }) => microarchitecture,
  );
  return sort(
    all.map(([, [first]]) => first as GenerationCost),
    ({ year }) => year ?? Infinity,
  );
}

function trendTable(view: View, trends: Trend[]): Captioned {
  const { unit } = view;
  const generations = generationsIn(trends);
  const costIn = (
    trend: Trend | undefined,
    { microarchitecture }: GenerationCost,
  ): GenerationCost | undefined =>
    trend?.generations.find((each) => each.microarchitecture === microarchitecture);
  const [widest] = sort(trends, (trend) => -trend.generations.length) as [Trend];
  const weaker = trends.some(({ kind }) => kind === "boot")
    ? " Boots are unpaired, and so weaker evidence."
    : "";
  const twoPlaces = (value: number): string => value.toFixed(2);
  return [
    `${measureOf(unit)} by generation: ${widest.maker}, ${subjectOfTrend(view, widest)}.${weaker}`,
    [
      [
        "Mitigation",
        ...generations.map((each) => each.microarchitecture + (each.year ? `, ${each.year}` : "")),
        "Newest / oldest overhead",
        "Verdict",
      ],
      ...trends.map((trend) => [
        nameOfTrend(trend),
        ...generations.map((each) => costCell(unit, costIn(trend, each))),
        trend.ratio ? withInterval(trend.ratio, twoPlaces) : "n/a",
        trend.reason ? `${trend.verdict}: ${trend.reason}` : trend.verdict,
      ]),
      [
        "The baseline's time",
        ...generations.map((each) => costIn(widest, each)?.baselineTime?.toFixed(2) ?? "n/a"),
        "",
        "",
      ],
    ],
  ];
}

export function trendTables(view: View): Captioned[] {
  return groups(view.trends, ({ series }) => series)
    .filter(([, own]) => own.some(({ generations: all }) => all.length > 1 || all[0]?.spread))
    .map(([, own]) => trendTable(view, own));
}

export function bootTables(view: View): Captioned[] {
  return view.boots.flatMap(({ reference, effects }): Captioned[] => {
    const [whole] = effects;
    if (!whole) return [];
    const caption =
      `${subjectOf(view, reference)}, on ${machineOf(view, reference).title}: ${nameOf(whole)}, in ` +
      `${countOf(whole.boots.with, "boot")} and ${whole.boots.without}. Boots are unpaired, and so weaker evidence.`;
    const rows = effects.map((effect) => [
      effect.test ?? "Whole suite",
      figureOf(inUnit(view.unit, effect)),
      effect.reason ?? "",
    ]);
    return [[caption, [["Test", measureOf(view.unit), ""], ...rows]]];
  });
}

export function publishedTables({ showsPublished, unit }: View): Captioned[] {
  if (!showsPublished) return [];
  const cpus = publishedSteps();
  const names = cpus[0]?.steps.map(({ name }) => name) ?? [];
  const rows = cpus.map(({ microarchitecture, year, steps, total, lebench }) => [
    `${microarchitecture}, ${year}`,
    ...[...steps.map(({ overhead }) => overhead), total, lebench].map((overhead) =>
      percent(valueIn(unit, overhead)),
    ),
  ]);
  return [
    [
      `Published, and not measured by spectax (${publishedSource}). ${measureOf(unit)} of Octane in ` +
        "Firefox, each step on top of the last, and of the kernel's mitigations on LEBench.",
      [["CPU", ...names, "total", "LEBench"], ...rows],
    ],
  ];
}

export function machineTable(view: View): Table {
  return [
    [
      "Machine",
      "CPU",
      "Year",
      "Model",
      "CPUs",
      "Microcode",
      "Kernel",
      "SMT",
      "Governor",
      "Hypervisor",
    ],
    ...[...view.machines.values()].map((machine) =>
      [
        machine.title,
        cpuNameOf(machine),
        machine.year,
        machine.cpu.name,
        machine.cpu.count,
        machine.cpu.microcode,
        kernelsOf(view, machine.id).join("; "),
        machine.smt,
        machine.governor,
        machine.hypervisor,
      ].map((fact) => String(fact ?? "n/a")),
    ),
  ];
}

function warningsOn(view: View, series: Series): string[] {
  const [first] = series;
  const titlesOf = (results: Result[]): string[] => [
    ...new Set(results.map((result) => machineOf(view, result).title)),
  ];
  const builds = groups(series, ({ plan }) => plan.engine.hash).map(
    ([hash, own]) =>
      `${own[0]?.plan.engine.version} (${hash.slice(0, 10)}) on ${listOf(titlesOf(own))}`,
  );
  const setUps = groups(series, ({ plan }) => keyOfArms(plan, [])).map(([, own]) =>
    listOf(titlesOf(own)),
  );
  const inStudy = view.series.flat().filter(({ plan }) => plan.study === first.plan.study);
  const present = titlesOf(series.filter(({ blocks }) => blocks > 0));
  const absent = titlesOf(inStudy).filter((title) => !present.includes(title));
  const subject = subjectOf(view, first);
  return [
    builds.length > 1 &&
      `The engines differ in ${subject}, and only equal ones are compared across generations: ${builds.join("; ")}.`,
    setUps.length > builds.length &&
      `The suite's files or the notes differ in ${subject}, so these are not compared across generations: ${setUps.join("; ")}.`,
    absent.length > 0 &&
      view.machines.size > 1 &&
      `${subject} has no finished block from ${listOf(absent)}.`,
  ].filter((warning) => warning !== false);
}

export function warningsAcross(view: View): string[] {
  return [
    ...(view.missing.length > 0 ? [`There are no results from ${listOf(view.missing)}.`] : []),
    ...view.series.flatMap((series) => warningsOn(view, series)),
  ];
}

export function tablesAcross(view: View): Captioned[] {
  const several = view.series.filter((series) => series.length > 1);
  return [
    ...several.map((series) => seriesTable(view, series)),
    ...bootTables(view),
    ...trendTables(view),
    ...publishedTables(view),
  ];
}
