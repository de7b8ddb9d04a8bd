// Which charts a report has, and the numbers in each.

import { cumsum, greatest, groups, sort } from "d3-array";
import type { NetworkCost } from "../analyse/against-network.js";
import type { Effect } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import { generationsIn } from "../analyse/generations.js";
import { leadingEditions } from "../analyse/headline.js";
import { overheadsByBlock } from "../analyse/levels.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Result } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { facts } from "../study/facts.js";
import { type Plan, hasSeveralMetrics, listedMetricsOf } from "../study/plan.js";
import type { WithBlocks } from "./charts/intervals.js";
import type { Bar } from "./charts/stack.js";
import { manifestOf } from "./notes.js";
import { caveatOf, labelOfEffect, markOf, nameOf, summaryOf, withCore } from "./phrases.js";
import { type Chart, chart } from "./pieces.js";
import { placeOf, qualifiersOfTrend, subjectOf, subjectOfTrend, withHeld } from "./titles.js";
import { type Unit, type View, cpuOf, inUnit, measureOf, valueIn } from "./view.js";

/** A page has these too, and a chart of each would bury the others. */
const undrawnMetrics = ["fcp", "lcp", "load", "processes"];

function quantityOf(unit: Unit, metric = "time"): string {
  const measure = measureOf(unit, metric);
  return measure === "Overhead" ? `Overhead in ${metric === "cpu" ? "CPU time" : metric}` : measure;
}

/** A chart may be shown without its caption. Its axis has room for one name. */
export function axisOf(
  unit: Unit,
  { held = [] }: Pick<Plan, "held"> = {},
  metric = "time",
): string {
  const brief = held.length > 1 ? [`${held.length} mitigations`] : held;
  return withHeld(quantityOf(unit, metric), { held: brief });
}

export interface Step {
  name: string;
  caveat?: string;
  overhead: number | null;
}

/** Overheads multiply, so a segment is the difference between two running totals. */
export function segmentsOf({ unit, colourOf }: View, steps: Step[]): Bar["segments"] {
  const logs = cumsum(steps, ({ overhead }) => Math.log1p(overhead ?? 0));
  const endOf = (n: number): number => valueIn(unit, Math.expm1(logs[n] ?? 0));
  return steps.map(({ name, caveat = "" }, n) => {
    return { label: name + caveat, fill: colourOf(name), start: endOf(n - 1), end: endOf(n) };
  });
}

/** Undefined if the steps add up to no arm that was measured. */
function barOf(view: View, result: Result, series: Series): Bar | undefined {
  const effects = summaryOf(result);
  const terms = effects.filter(
    ({ kind, proof }) => ["step", "interaction"].includes(kind) && proof !== "unavailable",
  );
  const total =
    effects.find(({ kind }) => kind === "total") ?? (terms.length === 1 ? terms[0] : undefined);
  if (!total && terms.length > 0) return undefined;
  const steps = terms.map((term) => {
    return { ...term, name: term.mitigation, caveat: caveatOf(term) + markOf(term) };
  });
  const segments = steps.some(({ overhead }) => overhead === null) ? [] : segmentsOf(view, steps);
  // A step that is there twice, as against a detached variant, is no part of a sum.
  const sum = valueIn(view.unit, total?.overhead ?? NaN);
  if (Math.abs((segments.at(-1)?.end ?? sum) - sum) > 1e-6) return undefined;
  const { low = null, high = null } = total && segments.length > 0 ? inUnit(view.unit, total) : {};
  const cpu = cpuOf(view, result);
  const place = series.length > 1 ? placeOf(view, result, series) : cpu;
  return {
    label: [
      ...(place.startsWith(cpu) ? [place] : [cpu, place]),
      ...(series.some(({ state }) => state) ? [withCore(result.state)] : []),
    ],
    segments,
    low,
    high,
    lacks: effects.filter(({ proof }) => proof === "unavailable").map((each) => each.mitigation),
  };
}

export function chartsOfSeries(view: View, series: Series): Chart[] {
  const bars = series.flatMap((result) => barOf(view, result, series) ?? []);
  const { size } = new Set(bars.flatMap(({ segments }) => segments.map(({ label }) => label)));
  if (size === 0 || (size === 1 && bars.length === 1)) return [];
  const caption =
    `${subjectOf(view, series[0])}, by CPU. The whisker is the total's 95% interval. A segment is what ` +
    "a mitigation adds to those before it; a negative one is drawn under its bar.";
  return [chart("stack", caption, (plots) => plots.stack(bars, axisOf(view.unit, series[0].plan)))];
}

/** `effects` are of one metric, and in the reader's unit. */
function againstSites(view: View, { plan }: Result, effects: Effect[], metric: string): Chart[] {
  const points = effects.flatMap((effect) => {
    const series = plan.tests.find(({ name }) => name === effect.test)?.series;
    if (!series || effect.kind === "interaction" || effect.overhead === null) return [];
    return { ...effect, x: series.sites, label: `${labelOfEffect(effect)}, ${series.name}` };
  });
  points.sort((one, other) => one.x - other.x);
  const xs = [...new Set(points.map(({ x }) => x))];
  if (xs.length < 2) return [];
  const lines = groups(points, ({ label }) => label).map(([label, own]) => {
    const [{ mitigation, kind }] = own as Effect[] as [Effect];
    return { label, fill: view.colourOf(mitigation), isAside: kind === "control", points: own };
  });
  const inOrder = sort(lines, ({ isAside }) => isAside);
  const yAxis = axisOf(view.unit, plan, metric);
  const description = withHeld(
    `${quantityOf(view.unit, metric)} against the number of sites`,
    plan,
  );
  const axes = { description, xs, xAxis: "Sites in frames", yAxis };
  const caption = `${description}, with 95% intervals, which may be cut off at the frame.`;
  return [chart(`sites, ${metric}`, caption, (plots) => plots.lines(inOrder, axes))];
}

export function chartsOfNetworks({ networkCosts, unit, colourOf }: View): Chart[] {
  return networkCosts.map((costs) => {
    const [{ engine, mitigation, held }] = costs as [NetworkCost];
    const points = costs.map((cost) => ({ ...inUnit(unit, cost), x: cost.roundTripMs }));
    const label = mitigation + markOf({ doubts: costs.flatMap(({ doubts }) => doubts) });
    const description = withHeld(
      `${quantityOf(unit)} of a load in ${engine}, against the round-trip time`,
      { held },
    );
    const xs = [...new Set(points.map(({ x }) => x))];
    const axes = { description, xs, xAxis: "Round trip (ms)", yAxis: axisOf(unit, { held }) };
    return chart(
      `network, ${engine}, ${mitigation}`,
      `${description}, with 95% intervals.`,
      (plots) => plots.lines([{ label, fill: colourOf(mitigation), points }], axes),
    );
  });
}

/** Of the baseline, and of the mitigated arm whose tail is the longest. */
function distributionsOf({ colourOf }: View, { tails }: Result): Chart[] {
  const drawn = tails.filter(({ arm, percentiles }) => arm !== "control" && percentiles.length > 1);
  return groups(drawn, ({ test }) => test).map(([test, own]) => {
    const plain = own.find(({ arm }) => arm === "baseline");
    const others = own.filter((tail) => tail !== plain);
    const longest = greatest(others, ({ percentiles }) => percentiles.at(-1)?.ms);
    const all = [plain ?? [], longest ?? []].flat().map(({ arm, percentiles }) => {
      return { label: arm, fill: colourOf(arm.includes("+") ? "total" : arm), percentiles };
    });
    const description = `The time of a call in ${test}, by percentile`;
    const caption = `${description}. Each point is a geometric mean over the blocks.`;
    return chart(`percentiles, ${test}`, caption, (plots) => plots.percentiles(all, description));
  });
}

export function chartsOfResult(view: View, result: Result): Chart[] {
  const { unit, colourOf } = view;
  const metrics = listedMetricsOf(result.plan).filter((name) => !undrawnMetrics.includes(name));
  const byMetric = metrics.flatMap((metric) => {
    const [quantity, axis] = [quantityOf(unit, metric), axisOf(unit, result.plan, metric)];
    const effects = result.effects.flatMap((each) =>
      each.metric === metric ? inUnit(unit, each) : [],
    );
    if (!effects.some(({ kind, overhead }) => kind === "step" && overhead !== null)) return [];
    const withBlocks = (effect: Effect): WithBlocks => ({
      ...effect,
      byBlock: overheadsByBlock(result, effect).map((each) => valueIn(unit, each, metric)),
    });
    const whole = effects.filter(({ test }) => test === null);
    const byTest = effects.filter(({ test }) => test !== null);
    const scope = withHeld(result.state ? ", over all turns" : "", result.plan);
    const suffix = hasSeveralMetrics(result.plan) ? `, ${metric}` : "";
    const intervals = chart(
      `intervals${suffix}`,
      `${quantity} in the whole suite${scope}, with 95% intervals and a tick for each block. The band is the control's: the noise floor.`,
      (plots) => plots.intervals(whole.map(withBlocks), axis, colourOf),
    );
    const heatMap = chart(
      `tests${suffix}`,
      `${quantity} by test${scope}. A cell is shaded only if its interval excludes zero.`,
      (plots) => plots.heatMap(byTest, axis, colourOf),
    );
    const hasTests = facts.scores(result.plan).length > 1;
    return [
      intervals,
      ...(hasTests ? [heatMap] : []),
      ...againstSites(view, result, byTest, metric),
    ];
  });
  return [...byMetric, ...distributionsOf(view, result)];
}

const isOfKernel = ({ kind, suite, test, held }: Trend): boolean =>
  kind === "boot" && test === null && held.length === 0 && manifestOf(suite)?.timesKernel === true;

/** What the kernel's mitigations cost on the same line of CPUs, for contrast. */
export const kernelTrendsBeside = (view: View, trend: Trend): Trend[] =>
  leadingEditions(view.trends.filter(isOfKernel))
    .flat()
    .filter((each) => lineNameOf(each) === lineNameOf(trend) && each.series !== trend.series);

/** A legend has no room for a total's members, and lists the steps in order before it. */
function labelOfTrend(trend: Trend): string {
  if (trend.kind === "total") return `total up to ${trend.with.at(-1)}${caveatOf(trend)}`;
  return isOfKernel(trend) ? `os: ${nameOf(trend)}` : nameOf(trend);
}

/** `series` are the trends of one workload, edition and line. */
export function chartsOfTrends(view: View, series: Trend[]): Chart[] {
  const isDrawn = ({ generations }: Trend): boolean => generations.length > 1;
  const own = series.filter(isDrawn);
  const [first] = own;
  if (!first) return [];
  const shown = [...own, ...kernelTrendsBeside(view, first).filter(isDrawn)];
  const lines = shown.map((trend) => ({
    label: labelOfTrend(trend),
    fill: view.colourOf(trend.mitigation),
    isAside: trend.kind === "boot",
    points: trend.generations.map((each) => ({
      ...inUnit(view.unit, each),
      x: each.microarchitecture,
    })),
  }));
  const boots = lines.some(({ isAside }) => isAside)
    ? " A dashed line compares unpaired boots, which is weaker evidence."
    : "";
  const line = lineNameOf(first);
  const caption = `${line}: ${subjectOfTrend(view, first)}, by generation. An interval is of all the generation's sittings.${boots}`;
  // The leading edition's file keeps its name when another edition is added.
  const qualifiers = qualifiersOfTrend(view, first).filter(
    (qualifier) => !qualifier.includes(first.edition.name),
  );
  const words = ["trend", line, first.engine, first.workload, ...qualifiers, first.state ?? ""];
  const xs = generationsIn(shown).map(({ microarchitecture }) => microarchitecture);
  const description = `Costs by ${line}'s generation`;
  const axes = { description, xs, xAxis: null, yAxis: axisOf(view.unit, first) };
  return [chart(words.join(" ").trim(), caption, (plots) => plots.lines(lines, axes))];
}
