// The tables by generation, and what they say of their editions.

import { difference, sort } from "d3-array";
import { type GenerationCost, costOn, generationsIn } from "../analyse/generations.js";
import { leadingEditions, ofLeadingEditions } from "../analyse/headline.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import { type Trend, bySeries } from "../analyse/trends.js";
import { listOf, percent } from "../system/text.js";
import { describeLeaning } from "./bridges.js";
import {
  addedTimeOf,
  describeDays,
  figureIn,
  nameOfTrend,
  sentences,
  withInterval,
} from "./phrases.js";
import { type Captioned, type Row, tableOf } from "./pieces.js";
import { subjectOfTrend } from "./titles.js";
import { type Unit, type View, measureOf, valueIn } from "./view.js";

export const twoPlaces = (value: number): string => value.toFixed(2);

const shortHash = (hash: string): string => hash.slice(0, 10);

function costCell(unit: Unit, cost?: GenerationCost): string {
  if (!cost) return "n/a";
  const figure = [figureIn(unit, cost), addedTimeOf(cost) ?? []].flat().join(", ");
  const spread = cost.spread?.map((overhead) => percent(valueIn(unit, overhead))).join(" to ");
  if (spread) return `${figure} (${cost.hosts.length} machines: ${spread})`;
  return cost.sources.length > 1 ? `${figure} (${cost.sources.length} sittings)` : figure;
}

/** What the figures of one series have in common, and what they do not. */
export function describeEdition(series: Trend[]): string {
  const { name, engine, protocol, conditions, baseline } = (series[0] as Trend).edition;
  const { recipe, hash } = engine;
  const switches = [...baseline.flags, ...baseline.launcher];
  const facts = [
    series[0]?.traits.isProgram ? engine.version : `${engine.name} ${engine.version}`,
    ...(recipe
      ? [`patches ${recipe.patches.slice(0, 6)}`, `GN arguments ${recipe.gnArguments.slice(0, 6)}`]
      : []),
    ...(hash ? [`binary ${shortHash(hash)}`] : []),
    ...conditions,
    ...(switches.length > 0 ? [`a baseline with ${switches.join(" ")}`] : []),
    ...((baseline.recipe ?? baseline.hash) ? ["a baseline of another binary"] : []),
    `protocol ${protocol}`,
  ];
  const builds = [...new Set(series.flatMap(({ builds }) => builds.map(shortHash)))];
  const bytes =
    builds.length > 1 && !series.some(({ bridges }) => bridges.length > 0)
      ? ` Its builds differ in their bytes: ${listOf(builds)}.`
      : "";
  return `Edition ${name} is ${facts.join(", ")}.${bytes}`;
}

function describeCoverage(series: Trend[]): string {
  const lacking = series.filter(({ generations }) => !generations[0]?.coversAnotherDay);
  const isMixed = lacking.length > 0 && lacking.length < series.length;
  const which = isMixed ? `The intervals of ${listOf(lacking.map(nameOfTrend))}` : undefined;
  return describeDays(lacking.length === 0, which);
}

const isDecided = ({ verdict }: Trend): boolean => verdict !== "undecided";

/** How the overhead has changed, where that is clear and the verdict does not say it. */
export function changeIn({ verdict, ratio }: Trend): string | undefined {
  if (!ratio || verdict === "rising" || verdict === "falling") return undefined;
  return ratio.low > 1 ? "has grown" : ratio.high < 1 ? "has shrunk" : undefined;
}

export const verdictOf = (trend: Trend): string =>
  [trend.verdict, (trend.state && changeIn(trend)) ?? []].flat().join(", ") +
  (trend.reason ? `: ${trend.reason}` : "");

const whyUndecided = (series: Trend[]): string =>
  listOf([...new Set(series.map(({ reason }) => reason ?? "the ratio's interval decides none"))]);

const comparesSomething = ({ generations }: Trend): boolean =>
  generations.length > 1 || generations.some(({ sources }) => sources.length > 1);

/** It leaves out the figures that stand alone, unless all do. */
export function trendTable(view: View, all: Trend[]): Captioned {
  const series = all.some(comparesSomething) ? all.filter(comparesSomething) : all;
  const { unit } = view;
  const generations = generationsIn(series);
  const [widest] = sort(series, (trend) => -trend.generations.length) as [Trend];
  const caption = sentences([
    `${measureOf(unit)} by generation: ${lineNameOf(widest)}, ${subjectOfTrend(view, widest)}.`,
    series.some(({ kind }) => kind === "boot") && "Boots are unpaired, and so weaker evidence.",
    generations.some(({ addedMs }) => addedMs !== null) &&
      "After each interval is the time that is added to an iteration.",
    describeCoverage(series),
    !series.some(isDecided) && `There is no verdict, since ${whyUndecided(series)}.`,
    widest.state === null &&
      widest.scoring === "paired" &&
      "The core's state may differ between these CPUs, and that alone can move a ratio.",
    ...describeLeaning(series),
  ]);
  const cpus = generations.map(
    (each) => each.microarchitecture + (each.year ? `, ${each.year}` : ""),
  );
  const onEach = (cellOf: (generation: GenerationCost) => string): Row =>
    Object.fromEntries(generations.map((each, n) => [cpus[n] ?? "", cellOf(each)] as const));
  const rows = series.map((trend) => ({
    Mitigation: nameOfTrend(trend),
    ...onEach((each) => costCell(unit, costOn(trend, each))),
    "Newest / oldest overhead": trend.ratio && withInterval(trend.ratio, twoPlaces),
    Verdict: series.some(isDecided) && verdictOf(trend),
  }));
  const times = onEach((each) => costOn(widest, each)?.baselineTime?.toFixed(2) ?? "n/a");
  return [caption, tableOf([...rows, { Mitigation: "The baseline's time", ...times }])];
}

export interface ShownTrends {
  /** Of whole workloads, each in its leading edition. The leading state comes first. */
  leading: Trend[][];
  /** Those workloads' other editions. */
  others: Trend[][];
  /** Only those with a verdict. */
  byTest: Trend[][];
}

/** A lone figure is no trend. It is still shown where its subject has one in another edition. */
export function shownTrends({ trends, leads }: View): ShownTrends {
  const subjects = new Set(trends.filter(comparesSomething).map(({ subject }) => subject));
  const shown = trends.filter(({ subject }) => subjects.has(subject));
  const whole = shown.filter(({ test }) => test === null);
  const first = sort(leadingEditions(whole), (series) => !series.some((each) => each === leads[0]));
  const leading = [...first, ...bySeries([...difference(ofLeadingEditions(whole), ...first)])];
  const ofTests = sort(
    shown
      .filter(({ test, byCore }) => test !== null && !byCore?.alone && !byCore?.shared)
      .filter(isDecided),
    (trend) => shown.findIndex(({ subject }) => subject === trend.subject),
  );
  return {
    leading,
    others: bySeries([...difference(whole, ...leading)]),
    byTest: bySeries(ofTests),
  };
}
