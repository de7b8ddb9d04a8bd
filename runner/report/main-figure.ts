// The numbers in the figure that answers "does the cost persist?".

import { greatest } from "d3-array";
import { type GenerationCost, costOn, generationsIn } from "../analyse/generations.js";
import { type Headline, headlinesOf } from "../analyse/headline.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import { publishedLines, publishedSource } from "../analyse/published.js";
import type { Trend } from "../analyse/trends.js";
import { listOf } from "../support/text.js";
import { type GenerationBar, type Panel, drawGenerations } from "./charts/generations.js";
import { type Figure, axisOf, kernelTrendsBeside, segmentsOf } from "./figures.js";
import { nameOfTrend } from "./phrases.js";
import { stepsOf } from "./published.js";
import { plainSubjectOfTrend } from "./titles.js";
import { type View, inUnit, valueIn } from "./view.js";

const startsWith = (list: string[], start: string[]): boolean =>
  start.every((name, n) => list[n] === name);

/** The costs against the baseline that the lead is a part of, or that are a part of it; shortest first. */
function ladderOf({ trends, lead }: Headline): Trend[] {
  if (lead.without.length > 0) return [lead];
  const wholes = trends.filter(({ without, kind }) => without.length === 0 && kind !== "boot");
  const top = greatest(
    wholes.filter((each) => startsWith(each.with, lead.with)),
    (each) => each.with.length,
  ) as Trend;
  return wholes
    .filter((each) => startsWith(top.with, each.with))
    .sort((a, b) => a.with.length - b.with.length);
}

/** A line for each word but a number, then the year. */
const labelOf = (name: string, year: number | null): string[] => [
  ...(year === null ? name.split(", ") : name.split(/ (?=\p{L}{5})/u)),
  ...(year === null ? [] : [String(year)]),
];

function barOf(view: View, headline: Headline, generation: GenerationCost): GenerationBar {
  const { lead } = headline;
  const ladder = ladderOf(headline);
  const rungs = ladder.flatMap((trend) => {
    const cost = costOn(trend, generation);
    return cost ? { trend, cost: inUnit(view.unit, cost) } : [];
  });
  const segments = rungs.map(({ trend, cost }, n) => {
    const adds = trend.with.filter(
      (name) => !(rungs[n - 1]?.trend.with ?? trend.without).includes(name),
    );
    const label = adds.join(" + ") + (trend.proof === "unverified" ? " (unverified)" : "");
    return { label, fill: view.colourOf(adds.join()), end: cost.overhead ?? NaN };
  });
  const { low = null, high = null } = rungs.at(-1)?.cost ?? {};
  const subtotal = costOn(lead, generation);
  const [kernel] = kernelTrendsBeside(view, lead).flatMap(
    (trend) => costOn(trend, generation) ?? [],
  );
  return {
    label: labelOf(generation.microarchitecture, generation.year),
    segments,
    low,
    high,
    lacks: (ladder.at(-1) ?? lead).with.filter(
      (name) => !(rungs.at(-1)?.trend.with ?? lead.without).includes(name),
    ),
    subtotal: subtotal && inUnit(view.unit, subtotal),
    kernel: (kernel && inUnit(view.unit, kernel).overhead) ?? undefined,
  };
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
      `${plainSubjectOfTrend(leads[0])}, edition ${perLine(({ edition }) => edition.name)}, with 95% intervals. ` +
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

export function mainFigure(view: View): Figure[] {
  const headlines = headlinesOf(view.trends).filter(({ isOfMainWorkload }) => isOfMainWorkload);
  const places = [...view.machines.values()].map(lineNameOf);
  headlines.sort((a, b) => places.indexOf(lineNameOf(a.lead)) - places.indexOf(lineNameOf(b.lead)));
  const measured = headlines.map((headline) => ({
    title: lineNameOf(headline.lead),
    isPublished: false,
    bars: generationsIn(ladderOf(headline)).map((each) => barOf(view, headline, each)),
  }));
  const panels = [...measured, ...(view.showsPublished ? publishedPanels(view) : [])];
  if (panels.length === 0) return [];
  const lead = headlines[0]?.lead;
  const [kernel] = headlines.flatMap((headline) => kernelTrendsBeside(view, headline.lead));
  const names = {
    subtotal: "subtotal, like for like",
    kernel:
      kernel && !view.showsPublished ? `os: ${nameOfTrend(kernel)}` : "the kernel's mitigations",
    measured: lead ? `Measured: ${plainSubjectOfTrend(lead)}` : "",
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
