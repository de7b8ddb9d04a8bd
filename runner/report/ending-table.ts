// The one table that ends a run, cut to fit a screen.

import { inState } from "../analyse/by-core.js";
import { type Effect, isSameComparison } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import type { Result } from "../analyse/results.js";
import { type Table, countOf, tableWidthOf } from "../system/text.js";
import { headlineOf } from "./answer.js";
import { describeSummary } from "./core.js";
import {
  intervalOf,
  nameOf,
  nameOfTrend,
  overheadOf,
  readingOf,
  sentences,
  stepOf,
  withCore,
} from "./phrases.js";
import { type Captioned, type Piece, tableOf, tables } from "./pieces.js";
import { subtotalAt } from "./tables.js";
import { partNameOf, placeOf } from "./titles.js";
import type { View } from "./view.js";

export const screenWidth = 80;
const usualRows = 12;
const mostRows = 14;
const longestUsualName = 20;

interface Line {
  result: Result;
  effect: Effect;
}

const linesOf = (result: Result, effects = result.effects): Line[] =>
  effects
    .filter(({ test }) => test === null)
    .map((effect) => ({ result, effect: inState(effect, result.state) }));

/** The comparison that the answer is of, which may be only a running total on this machine. */
function headlineIn({ leads: [lead] }: View, series: Series, result: Result): Line[] {
  const lines = linesOf(result, [...result.effects, ...result.runningTotals]);
  const found = [lead, headlineOf(series), headlineOf([result])].flatMap(
    (wanted) => lines.find(({ effect }) => wanted && isSameComparison(effect, wanted)) ?? [],
  );
  return found.slice(0, 1);
}

/** The most that fit a screen: all, then fewer kinds of figure, then one for each machine. */
function chosenLines(view: View): Line[] {
  const results = view.series.flat();
  const all = results.flatMap((result) => linesOf(result));
  const costs = all.filter(({ effect }) => effect.kind !== "interaction");
  const isTime = ({ effect }: Line): boolean => effect.metric === "time";
  const isFullest = ({ result, effect }: Line): boolean =>
    effect.mitigation === headlineOf([result])?.mitigation;
  const headlines = view.series.flatMap((series) =>
    series.flatMap((result) => headlineIn(view, series, result)),
  );
  const choices = [
    // The names of several interactions are too long.
    ...(all.some(({ effect }) => effect.among) ? [] : [all]),
    costs,
    costs.filter((line) => isTime(line) || isFullest(line)),
    costs.filter(isTime),
    view.machines.size > 1
      ? headlines
      : costs.filter((line) => isTime(line) && line.effect.kind !== "control"),
  ].filter(({ length }) => length > 0);
  return choices.find(({ length }) => length <= usualRows) ?? choices.at(-1) ?? [];
}

/** The reason for a doubt or a failure is under the table. */
function remarkOn(effect: Effect, hasProofs: boolean): string {
  if (effect.proof === "unavailable") return hasProofs ? "" : "unavailable";
  if (effect.doubts.length > 0) return "in doubt";
  return effect.kind === "control" ? "" : readingOf(effect);
}

/** A narrow one has no subtotals. If it needs more room still, it marks only what is unverified. */
function tableOfLines(view: View, lines: Line[], isNarrow: boolean): Captioned {
  const countOfKinds = (of: (line: Line) => unknown): number => new Set(lines.map(of)).size;
  const results = countOfKinds(({ result }) => result);
  const hasStates = countOfKinds(({ result }) => result.state) > 1;
  const hasMetrics = countOfKinds(({ effect }) => effect.metric) > 1;
  const hasMachines = view.series.some(({ length }) => length > 1);
  const isPlain = results === 1 && !hasMetrics;
  const hasShortNames = lines.every(({ effect }) => stepOf(effect).length <= longestUsualName);
  const hasProofs = !isNarrow || (isPlain && hasShortNames);
  const isOneEach = results > 1 && results === lines.length;
  const name = isOneEach ? nameOfTrend : hasProofs ? stepOf : nameOf;
  const isOfTotals = isOneEach && lines.every(({ effect }) => effect.kind === "total");
  const hasNames = !isOfTotals || countOfKinds(({ effect }) => name(effect)) > 1;
  const rows = lines.slice(0, mostRows).map(({ result, effect }, n) => {
    const subtotal = subtotalAt(result, effect);
    const isFirst = lines[n - 1]?.result !== result;
    const series = view.series.find((each) => each.includes(result)) as Series;
    return {
      Part: view.series.length > 1 && isFirst && partNameOf(view, result),
      Machine: hasMachines && isFirst && placeOf(view, result, series),
      Core: hasStates && isFirst && (result.state ?? "all turns"),
      Metric: hasMetrics && effect.metric,
      Mitigation: hasNames && name(effect),
      Overhead: overheadOf(effect),
      "95% interval": intervalOf(effect),
      "In CPU time": effect.cpuTime && overheadOf(effect.cpuTime),
      Proof: hasProofs && effect.kind !== "control" && effect.proof,
      Subtotal: isPlain && !isNarrow && subtotal && overheadOf(subtotal),
      "": remarkOn(effect, hasProofs),
    };
  });
  const [{ result, effect }] = lines as [Line];
  const caption = sentences([
    !hasNames && `Each row is for the ${name(effect)}.`,
    results === 1 && describeSummary(result),
    results > 1 && !hasStates && result.state && `These figures are ${withCore(result.state)}.`,
    lines.some((line) => line.effect.kind === "control") &&
      "The control compares two identical engines.",
    lines.length > mostRows && `The report has ${countOf(lines.length - mostRows, "more row")}.`,
  ]);
  return [caption, tableOf(rows)];
}

const fits = (rows: Table): boolean => tableWidthOf(rows) <= screenWidth;

export function fittingTable(view: View): Piece[] {
  const lines = chosenLines(view);
  if (lines.length === 0) return [];
  const full = tableOfLines(view, lines, false);
  return tables("ending", [fits(full[1]) ? full : tableOfLines(view, lines, true)]);
}
