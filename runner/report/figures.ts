// Which figures a report has, and the numbers in each.

import { cumsum, groups, max, sort } from "d3-array";
import { figuresOf } from "../analyse/costs.js";
import type { Series } from "../analyse/findings.js";
import { cpuNameOf } from "../analyse/machines.js";
import { publishedSource } from "../analyse/published.js";
import type { Result } from "../analyse/results.js";
import type { Estimate } from "../analyse/statistics.js";
import type { Trend } from "../analyse/trends.js";
import { generationsIn, nameOfTrend } from "./across.js";
import { drawHeatMap } from "./charts/heat-map.js";
import { drawIntervals } from "./charts/intervals.js";
import { type Line, type Lines, drawLines } from "./charts/lines.js";
import { type Bar, drawStack } from "./charts/stack.js";
import { nameOf, wholeSuite } from "./phrases.js";
import { publishedSteps } from "./published.js";
import { marksOfTrend, placeOf, subjectOf, subjectOfTrend } from "./titles.js";
import { type Unit, type View, inUnit, machineOf, measureOf, valueIn } from "./view.js";

export interface Figure {
  /** Part of its file's name. */
  name: string;
  caption: string;
  draw: (document: Document) => Element;
}

const drawnMetrics = ["time", "cpu", "memory"];

function axisOf(unit: Unit, metric = "time"): string {
  const measure = measureOf(unit, metric);
  return measure === "Overhead" ? `Overhead in ${metric === "cpu" ? "CPU time" : metric}` : measure;
}

const pointAt = (x: string | number, { overhead, low, high }: Estimate): Line["points"][number] => {
  return { x, value: overhead, low, high };
};

const lineFigure = (name: string, caption: string, lines: Lines): Figure => {
  return { name, caption, draw: (document) => drawLines(lines, document) };
};

/** Overheads multiply, so a segment is the difference between two running totals. */
function segmentsOf(
  unit: Unit,
  steps: { name: string; overhead: number | null }[],
): Bar["segments"] {
  const logs = cumsum(steps, ({ overhead }) => Math.log1p(overhead ?? 0));
  return steps.map(({ name }, n) => ({ name, end: valueIn(unit, Math.expm1(logs[n] ?? NaN)) }));
}

/** Undefined if the steps add up to no arm that was measured. */
function barOf(view: View, result: Result, series: Series): Bar | undefined {
  const effects = wholeSuite(result);
  const parts = effects.filter(
    ({ kind, proof }) => ["step", "interaction"].includes(kind) && proof !== "unavailable",
  );
  const total =
    effects.find(({ kind }) => kind === "total") ?? (parts.length === 1 ? parts[0] : undefined);
  if (!total && parts.length > 0) return undefined;
  const steps = parts.map(({ mitigation, proof, overhead }) => {
    return { name: proof === "unverified" ? `${mitigation} (unverified)` : mitigation, overhead };
  });
  const segments = steps.some(({ overhead }) => overhead === null)
    ? []
    : segmentsOf(view.unit, steps);
  // A step that is there twice, as against a detached variant, is no part of a sum.
  const sum = valueIn(view.unit, total?.overhead ?? NaN);
  if (Math.abs((segments.at(-1)?.end ?? sum) - sum) > 1e-6) return undefined;
  const { low = null, high = null } = total && segments.length > 0 ? inUnit(view.unit, total) : {};
  return {
    label: [
      cpuNameOf(machineOf(view, result)),
      ...(series.length > 1 ? [placeOf(view, result, series)] : []),
    ],
    segments,
    low,
    high,
    lacks: effects.filter(({ proof }) => proof === "unavailable").map((each) => each.mitigation),
  };
}

export function figuresOfSeries(view: View, series: Series): Figure[] {
  const bars = series.flatMap((result) => barOf(view, result, series) ?? []);
  const names = [...new Set(bars.flatMap(({ segments }) => segments.map(({ name }) => name)))];
  if (names.length === 0 || (names.length === 1 && bars.length === 1)) return [];
  const axis = axisOf(view.unit);
  const published =
    view.showsPublished && series[0].plan.suite === "octane" ? publishedSteps() : [];
  const theirs = published.map(({ microarchitecture, steps }) => {
    return {
      label: [microarchitecture],
      segments: segmentsOf(view.unit, steps),
      low: null,
      high: null,
      lacks: [],
    };
  });
  const reach = max([...bars, ...theirs], ({ segments, high }) => high ?? segments.at(-1)?.end);
  const own: Figure = {
    name: "stack",
    caption:
      `${subjectOf(view, series[0])}, by CPU. The whisker is the total's 95% interval. A segment is what ` +
      "a mitigation adds to those before it; a negative one is drawn under its bar.",
    draw: (document) => drawStack({ bars, names, axis, reach }, document),
  };
  const theirNames = published[0]?.steps.map(({ name }) => name) ?? [];
  const beside: Figure = {
    name: "stack, published",
    caption: `Octane in Firefox, which spectax did not measure (${publishedSource}).`,
    draw: (document) =>
      drawStack(
        { bars: theirs, names: theirNames, axis: `${axis} (published, Firefox)`, reach },
        document,
      ),
  };
  return theirs.length > 0 ? [own, beside] : [own];
}

function againstSites({ unit }: View, { plan, effects }: Result, metric: string): Figure[] {
  const points = effects.flatMap((effect) => {
    const series = plan.tests.find(({ name }) => name === effect.test)?.series;
    const isShown =
      effect.metric === metric && effect.kind !== "interaction" && effect.overhead !== null;
    return series && isShown
      ? { ...series, name: `${nameOf(effect)}, ${series.name}`, effect }
      : [];
  });
  const xs = sort(new Set(points.map(({ sites }) => sites)));
  if (xs.length < 2) return [];
  const lines = groups(
    sort(points, ({ sites }) => sites),
    ({ name }) => name,
  ).map(([name, own]) => ({
    name,
    isAside: own[0]?.effect.kind === "control",
    points: own.map(({ sites, effect }) => pointAt(sites, inUnit(unit, effect))),
  }));
  const yAxis = axisOf(unit, metric);
  const description = `${yAxis} against the number of sites`;
  const chart = {
    description,
    lines: sort(lines, ({ isAside }) => isAside),
    xs,
    xAxis: "Sites in frames",
    yAxis,
  };
  return [
    lineFigure(
      `sites, ${metric}`,
      `${description}, with 95% intervals, which may be cut off at the frame.`,
      chart,
    ),
  ];
}

export function figuresOfResult(view: View, result: Result): Figure[] {
  return drawnMetrics.flatMap((metric) => {
    const axis = axisOf(view.unit, metric);
    const effects = result.effects
      .filter((effect) => effect.metric === metric)
      .map((effect) => inUnit(view.unit, effect));
    if (!effects.some(({ kind, overhead }) => kind === "step" && overhead !== null)) return [];
    const suffix = result.plan.metrics ? `, ${metric}` : "";
    const intervals: Figure = {
      name: `intervals${suffix}`,
      caption: `${axis} over all tests, with 95% intervals. The band is the control's: the noise floor.`,
      draw: (document) =>
        drawIntervals(
          effects.filter(({ test }) => test === null),
          axis,
          document,
        ),
    };
    const heatMap: Figure = {
      name: `tests${suffix}`,
      caption: `${axis} by test. A cell is shaded only if its interval excludes zero.`,
      draw: (document) =>
        drawHeatMap(
          effects.filter(({ test }) => test !== null),
          axis,
          document,
        ),
    };
    const hasTests = figuresOf(result.plan).length > 1;
    return [intervals, ...(hasTests ? [heatMap] : []), ...againstSites(view, result, metric)];
  });
}

function publishedTrends(unit: Unit): Figure[] {
  return groups(publishedSteps(), ({ maker }) => maker).map(([maker, cpus]) => {
    const lineOf = (name: string, overheadOf: (cpu: (typeof cpus)[number]) => number): Line => ({
      name,
      points: cpus.map((cpu) => ({
        x: cpu.microarchitecture,
        value: valueIn(unit, overheadOf(cpu)),
      })),
    });
    const steps = cpus[0]?.steps.map(({ name }, n) =>
      lineOf(name, ({ steps }) => steps[n]?.overhead ?? NaN),
    );
    const kernel = {
      ...lineOf("the kernel's, on LEBench", ({ lebench }) => lebench),
      isAside: true,
    };
    const caption = `${maker}: Octane in Firefox, and LEBench, which spectax did not measure (${publishedSource}).`;
    return lineFigure(`trend, ${maker}, published`, caption, {
      description: `Published costs by ${maker}'s generation`,
      lines: [...(steps ?? []), kernel],
      xs: cpus.map(({ microarchitecture }) => microarchitecture),
      xAxis: null,
      yAxis: `${axisOf(unit)} (published)`,
    });
  });
}

export function figuresAcross(view: View): Figure[] {
  const { unit, showsPublished } = view;
  const trends = view.trends.filter(({ generations }) => generations.length > 1);
  const isOfKernel = ({ kind, suite }: Trend): boolean => kind === "boot" && suite === "os";
  const measured = groups(trends, ({ series }) => series).flatMap(([series, own]) => {
    const first = own[0] as Trend;
    const { maker, workload, engine } = first;
    const contrast = trends.filter(
      (each) => isOfKernel(each) && each.maker === maker && each.series !== series,
    );
    const shown = [...own, ...contrast];
    const lines = shown.map((trend) => ({
      name: isOfKernel(trend) ? `os: ${nameOfTrend(trend)}` : nameOfTrend(trend),
      isAside: trend.kind === "boot",
      points: trend.generations.map((each) => pointAt(each.microarchitecture, inUnit(unit, each))),
    }));
    const boots = lines.some(({ isAside }) => isAside)
      ? " A dashed line compares unpaired boots, which is weaker evidence."
      : "";
    const caption = `${maker}: ${subjectOfTrend(view, first)}, by generation. An interval spans those of the generation's machines.${boots}`;
    const words = ["trend", maker, engine, workload, ...marksOfTrend(view, first)];
    return lineFigure(words.join(", "), caption, {
      description: `Costs by ${maker}'s generation`,
      lines,
      xs: generationsIn(shown).map(({ microarchitecture }) => microarchitecture),
      xAxis: null,
      yAxis: axisOf(unit),
    });
  });
  return [...measured, ...(showsPublished ? publishedTrends(unit) : [])];
}
