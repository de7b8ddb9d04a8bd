// The numbers in the chart that answers "does the cost persist?".

import { difference, greatest, groups, mean, sum } from "d3-array";
import { inState } from "../analyse/by-core.js";
import { addedBy } from "../analyse/effects.js";
import { type GenerationCost, costOn, generationsIn } from "../analyse/generations.js";
import { type Headline, headlinesOf } from "../analyse/headline.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import { publishedLines, publishedSource } from "../analyse/published.js";
import { type Result, sittingsOf } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { listOf } from "../system/text.js";
import { type GenerationBar, type Panel, drawGenerations } from "./charts/generations.js";
import { nameOfTrend, stepOf, wholeSuite } from "./phrases.js";
import { stepsOf } from "./published.js";
import { type Chart, axisOf, kernelTrendsBeside, segmentsOf } from "./result-charts.js";
import { plainSubjectOfTrend, withQualifiers } from "./titles.js";
import { type View, inUnit, valueIn } from "./view.js";

const isWithin = (some: string[], all: string[]): boolean =>
  some.every((name) => all.includes(name));

/** The costs against the baseline that lie within the fullest one that holds the lead. */
function wholesOf({ trends, lead }: Headline): Trend[] {
  if (lead.without.length > 0) return [lead];
  const wholes = trends.filter(({ without, kind }) => without.length === 0 && kind !== "boot");
  const fullest = greatest(
    [lead, ...wholes.filter((each) => each.kind === "total" && isWithin(lead.with, each.with))],
    (each) => each.with.length,
  ) as Trend;
  return [
    lead,
    ...wholes.filter((each) => each.with.length > 0 && isWithin(each.with, fullest.with)),
  ];
}

/** From the very studies that gave the bar its height, since a difference between machines is no step. */
function stepsIn(
  view: View,
  top: Trend,
  cost: GenerationCost,
): { name: string; overhead: number | null }[] {
  if (top.kind === "step") return [{ name: top.mitigation, overhead: cost.overhead }];
  const isSource = ({ host, planHash, started }: Result): boolean =>
    cost.sources.some(
      (source) => source.host === host.id && source.plan === planHash && source.started === started,
    );
  const steps = view.series
    .flat()
    .flatMap(sittingsOf)
    .filter(isSource)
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

/** For each headline, one and the same comparison of kernels: that which the most generations have. */
function kernelTrendsOf(view: View, headlines: Headline[]): (Trend | undefined)[] {
  const beside = headlines.map(({ lead }) => kernelTrendsBeside(view, lead));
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

function barsOf(view: View, headline: Headline, kernel?: Trend): GenerationBar[] {
  const wholes = wholesOf(headline);
  const names = new Set(wholes.flatMap(addedBy));
  return generationsIn(wholes).map((generation) => {
    const shown = (trend?: Trend): GenerationCost | undefined => {
      const cost = trend && costOn(trend, generation);
      return cost && inUnit(view.unit, cost);
    };
    const top = greatest(wholes.filter(shown), (each) => each.with.length) as Trend;
    const steps = stepsIn(view, top, costOn(top, generation) as GenerationCost);
    const qualifier = top.proof === "unverified" ? " (unverified)" : "";
    const { low = null, high = null } = shown(top) ?? {};
    return {
      label: labelOf(generation.microarchitecture, generation.year),
      segments: segmentsOf(
        view,
        steps.map((step) => ({ ...step, label: step.name + qualifier })),
      ),
      low,
      high,
      lacks: [...difference(names, top.with)],
      subtotal: shown(headline.lead),
      kernel: shown(kernel)?.overhead ?? undefined,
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
      kernel: valueIn(view.unit, cpu.lebench),
    })),
  }));
}

function captionOf(view: View, headlines: Headline[], hasKernel: boolean): string {
  const leads = headlines.map(({ lead }) => lead);
  const perLine = (of: (lead: Trend) => string): string =>
    new Set(leads.map(of)).size === 1
      ? of(leads[0] as Trend)
      : leads.map((lead) => `${of(lead)} for ${lineNameOf(lead)}`).join("; ");
  const compared = perLine((lead) =>
    lead.kind === "total" ? listOf(lead.with) : nameOfTrend(lead),
  );
  return [
    leads[0] &&
      `${perLine(plainSubjectOfTrend)}, edition ${perLine(({ edition }) => edition.name)}, with 95% intervals. ` +
        `Diamonds compare like with like: ${compared}. ` +
        "A dashed outline is a step that was not measured there, and a negative step is beside its bar.",
    hasKernel && "Triangles are the kernel's mitigations on the os suite, from unpaired boots.",
    view.showsPublished &&
      `The shaded panels were not measured by spectax (${publishedSource}), and have no intervals. ` +
        "Their diamonds are Firefox's own mitigations, and their triangles the kernel's, on LEBench.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function mainChart(view: View): Chart[] {
  const headlines = headlinesOf(view.trends).filter(({ isOfMainWorkload }) => isOfMainWorkload);
  const places = [...view.machines.values()].map(lineNameOf);
  headlines.sort((a, b) => places.indexOf(lineNameOf(a.lead)) - places.indexOf(lineNameOf(b.lead)));
  const kernels = kernelTrendsOf(view, headlines);
  const isOneState = new Set(headlines.map(({ lead }) => lead.state)).size === 1;
  const measured = headlines.map((headline, n) => ({
    title: withQualifiers(
      lineNameOf(headline.lead),
      isOneState ? [] : [headline.lead.state ?? "all turns"],
    ),
    isPublished: false,
    bars: barsOf(view, headline, kernels[n]),
  }));
  const panels = [...measured, ...(view.showsPublished ? publishedPanels(view) : [])];
  if (panels.length === 0) return [];
  const lead = headlines[0]?.lead;
  const kernel = kernels.find(Boolean);
  const names = {
    subtotal: "subtotal, like for like",
    kernel:
      kernel && !view.showsPublished ? `os: ${nameOfTrend(kernel)}` : "the kernel's mitigations",
    measured: lead
      ? `Measured: ${plainSubjectOfTrend({ ...lead, ...(isOneState ? {} : { state: null, byCore: null }) })}`
      : "",
    published: "Published, not measured here: Octane in Firefox (Behrens, 2022)",
  };
  return [
    {
      name: "generations",
      caption: captionOf(view, headlines, kernel !== undefined),
      draw: (document) => drawGenerations({ panels, axis: axisOf(view.unit), names }, document),
    },
  ];
}
