// The numbers in the chart that answers "does the cost persist?".

import { difference, greatest, groups, mean, sum } from "d3-array";
import { inState } from "../analyse/by-core.js";
import { type GenerationCost, costOn, isSourceOf } from "../analyse/generations.js";
import { type Column, type LineUp, isWithin, lineUpsOf } from "../analyse/line-up.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import { publishedLines, publishedSource } from "../analyse/published.js";
import { sittingsOf } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { listOf } from "../system/text.js";
import type { GenerationBar, Panel } from "./charts/generations.js";
import {
  addedTimeOf,
  caveatOf,
  describeDays,
  nameOfTrend,
  sentences,
  stepOf,
  wholeSuite,
} from "./phrases.js";
import { stepsOf } from "./published.js";
import { type Step, axisOf, kernelTrendsBeside, segmentsOf } from "./result-charts.js";
import { type Chart, chart } from "./pieces.js";
import { plainSubjectOfTrend } from "./titles.js";
import { type View, inUnit, valueIn } from "./view.js";

/** From the very studies that gave the bar its height, since a difference between machines is no step. */
function stepsIn(view: View, top: Trend, cost: GenerationCost): Step[] {
  if (top.kind === "step") return [{ name: top.mitigation, overhead: cost.overhead }];
  const steps = view.series
    .flat()
    .flatMap(sittingsOf)
    .filter((result) => isSourceOf(cost, result))
    .flatMap(wholeSuite)
    .map((effect) => inState(effect, top.state))
    .filter(
      (each) =>
        each.kind === "step" &&
        each.overhead !== null &&
        isWithin([...each.with, ...each.without], top.with),
    );
  const logs = groups(steps, ({ mitigation }) => mitigation).map(([name, own]) => {
    const byMachine = groups(own, ({ host }) => host).map(([, all]) =>
      mean(all, ({ overhead }) => Math.log1p(overhead ?? NaN)),
    );
    return { name, log: mean(byMachine) ?? NaN };
  });
  const rest = Math.log1p(cost.overhead ?? NaN) - sum(logs, ({ log }) => log);
  return [...logs, ...(Math.abs(rest) > 1e-9 ? [{ name: "interaction", log: rest }] : [])].map(
    ({ name, log }) => ({ name, overhead: Math.expm1(log) }),
  );
}

/** For each line-up, one and the same comparison of kernels: that which the most generations have. */
function kernelTrendsOf(view: View, lineUps: LineUp[]): (Trend | undefined)[] {
  const beside = lineUps.map(({ lead }) => kernelTrendsBeside(view, lead));
  const [, chosen = []] =
    greatest(
      groups(beside.flat(), (trend) => `${trend.topic} ${stepOf(trend)}`),
      ([, own]) => sum(own, ({ generations }) => generations.length),
    ) ?? [];
  return beside.map((own) => own.find((trend) => chosen.includes(trend)));
}

/** A line for each word but a number, then the year. */
const labelOf = (name: string, year: number | null): string[] => [
  ...(year === null ? name.split(", ") : name.split(/ (?=\p{L}{5})/u)),
  ...(year === null ? [] : [String(year)]),
];

/** How a column differs from what the chart's heading says, which is of the `main` lead. */
function marksOn({ top, isOwn }: Column, main: Trend): string[] {
  return [
    isOwn && "yours",
    top.state !== main.state && (top.state ? `core ${top.state}` : "state unknown"),
    top.edition.name !== main.edition.name && "other edition",
  ].filter((mark) => mark !== false);
}

function barsOf(view: View, { columns, mitigations }: LineUp, kernel?: Trend): GenerationBar[] {
  const shown = (cost?: GenerationCost): GenerationCost | undefined =>
    cost && inUnit(view.unit, cost);
  return columns.map((column) => {
    const { top, cost, subtotal, isCompared, isOwn } = column;
    const steps = stepsIn(view, top, cost).map((step) => ({ ...step, caveat: caveatOf(top) }));
    const { low, high } = inUnit(view.unit, cost);
    const marks = marksOn(column, view.leads[0] as Trend);
    const added = subtotal && addedTimeOf(subtotal);
    const isSecond =
      isOwn &&
      columns.some(
        (other) => !other.isOwn && other.cost.microarchitecture === cost.microarchitecture,
      );
    return {
      label: [...labelOf(cost.microarchitecture, cost.year), ...(added ? [added] : []), ...marks],
      segments: segmentsOf(view, steps),
      low,
      high,
      lacks: [...difference(mitigations, top.with)],
      subtotal: shown(subtotal),
      isJoined: isCompared,
      isPale: marks.some((mark) => mark !== "yours"),
      kernel: isSecond ? undefined : (shown(kernel && costOn(kernel, cost))?.overhead ?? undefined),
    };
  });
}

function publishedPanels(view: View): Panel[] {
  return publishedLines().map((line) => ({
    title: lineNameOf(line),
    isPublished: true,
    bars: line.cpus.map((cpu) => ({
      label: labelOf(cpu.microarchitecture, cpu.year),
      segments: segmentsOf(view, stepsOf(cpu)),
      low: null,
      high: null,
      lacks: [],
      subtotal: { overhead: valueIn(view.unit, cpu.javascript), low: null, high: null },
      isJoined: true,
      kernel: valueIn(view.unit, cpu.lebench),
    })),
  }));
}

function describeCoverage(lineUps: LineUp[]): string {
  const columns = lineUps.flatMap((each) => each.columns);
  const others = columns.filter(({ cost, subtotal = cost }) => !subtotal.coversAnotherDay);
  if (others.length === columns.length || others.length === 0)
    return describeDays(others.length === 0);
  const names = others.map(({ cost, isOwn }) => `${isOwn ? "your " : ""}${cost.microarchitecture}`);
  return describeDays(true, `Except for ${listOf(names)}, the intervals`);
}

function captionOf(view: View, lineUps: LineUp[], hasKernel: boolean): string {
  const [main] = view.leads;
  const leads = lineUps.map(({ lead }) => lead);
  const comparedIn = (lead: Trend): string =>
    lead.kind === "total" ? `the total of ${listOf(lead.with)}` : nameOfTrend(lead);
  const compared =
    new Set(leads.map(comparedIn)).size === 1
      ? comparedIn(leads[0] as Trend)
      : leads.map((lead) => `${comparedIn(lead)} for ${lineNameOf(lead)}`).join("; ");
  return sentences([
    main &&
      `The cost in ${plainSubjectOfTrend(main)}, edition ${main.edition.name}, with 95% intervals. ${describeCoverage(lineUps)} ` +
        `A diamond marks ${compared}, and the time that this adds to an iteration is under its bar. ` +
        "A line joins the CPUs that can be compared. A dashed step has no figure in this edition, and a negative one is beside its bar.",
    hasKernel && "Triangles are the kernel's mitigations on the os suite, from unpaired boots.",
    view.showsPublished &&
      `The shaded panels were not measured by spectax (${publishedSource}), and have no intervals. ` +
        "Their diamonds are Firefox's own mitigations, and their triangles the kernel's, on LEBench.",
  ]);
}

export function mainChart(view: View): Chart[] {
  const lineUps = lineUpsOf(view);
  const [lead] = view.leads;
  const kernels = kernelTrendsOf(view, lineUps);
  const measured = lineUps.map((lineUp, n) => ({
    title: lineNameOf(lineUp.lead),
    isPublished: false,
    bars: barsOf(view, lineUp, kernels[n]),
  }));
  const panels = [...measured, ...(view.showsPublished ? publishedPanels(view) : [])];
  if (panels.length === 0) return [];
  const kernel = kernels.find(Boolean);
  const names = {
    subtotal: "subtotal, with its added time below",
    kernel:
      kernel && !view.showsPublished ? `os: ${nameOfTrend(kernel)}` : "the kernel's mitigations",
    measured: lead ? `Measured: ${plainSubjectOfTrend(lead)}` : "",
    published: "Published, not measured here: Octane in Firefox (Behrens, 2022)",
  };
  const caption = captionOf(view, lineUps, kernel !== undefined);
  const axis = axisOf(view.unit, lead);
  return [chart("generations", caption, (plots) => plots.generations(panels, axis, names))];
}
