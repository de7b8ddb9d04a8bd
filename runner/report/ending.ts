// The one screen that ends a run: the answer, one table, and whatever is wrong with its figures.

import { inState } from "../analyse/by-core.js";
import { type Effect, isSameComparison } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import type { Result } from "../analyse/results.js";
import { countOf } from "../system/text.js";
import { answerOf, answersOnBoots, headlineOf } from "./answer.js";
import { describeSummary } from "./core.js";
import {
  type Decision,
  answerOnIsolation,
  decisionTable,
  decisionsIn,
  describeColumns,
} from "./decision.js";
import { answersByLine } from "./lead.js";
import { describeStandIns } from "./notes.js";
import {
  describeProof,
  intervalOf,
  nameOf,
  nameOfTrend,
  overheadOf,
  readingOf,
  remarksOn,
  sentences,
  stepOf,
  withCore,
} from "./phrases.js";
import { type Piece, list, paragraph, section, tableOf } from "./pieces.js";
import { warningsOfReport } from "./several-machines.js";
import { renderText } from "./text.js";
import { partNameOf, placeOf } from "./titles.js";
import { type View, inUnit, measureOf } from "./view.js";

const mostRows = 14;
const mostAnswers = 3;
const mostRemarks = 5;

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

/** The most that fit a screen: all, then fewer kinds of figure, then one for each result. */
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
    ...(results.length > 1 && headlines.length > 0 ? [headlines] : []),
  ];
  return choices.find(({ length }) => length <= mostRows) ?? choices.at(-1) ?? [];
}

/** The reason for a doubt or a failure is under the table. */
function remarkOn(effect: Effect, hasProofs: boolean): string {
  if (effect.proof === "unavailable") return hasProofs ? "" : "unavailable";
  if (effect.doubts.length > 0) return "in doubt";
  return effect.kind === "control" && !hasProofs ? "" : readingOf(effect);
}

function tableOfLines(view: View, lines: Line[]): Piece {
  const varies = (of: (line: Line) => unknown): boolean => new Set(lines.map(of)).size > 1;
  const [hasResults, hasMetrics] = [
    varies((line) => line.result),
    varies((line) => line.effect.metric),
  ];
  const hasStates = varies(({ result }) => result.state);
  const hasWaits = lines.some(({ effect }) => effect.cpuTime);
  // 80 columns have no room for both. A name then says if it is unverified.
  const hasProofs = !hasResults && !hasMetrics && !hasWaits;
  const isOneEach = hasResults && new Set(lines.map(({ result }) => result)).size === lines.length;
  const name = isOneEach ? nameOfTrend : hasProofs ? stepOf : nameOf;
  const hasNames = !isOneEach || varies(({ effect }) => name(effect));
  const rows = lines.slice(0, mostRows).map(({ result, effect }, n) => {
    const isFirst = lines[n - 1]?.result !== result;
    const series = view.series.find((each) => each.includes(result)) as Series;
    const shown = inUnit(view.unit, effect);
    return {
      Part: view.series.length > 1 && isFirst && partNameOf(view, result),
      Machine:
        view.series.some(({ length }) => length > 1) && isFirst && placeOf(view, result, series),
      Core: hasStates && isFirst && (result.state ?? "all turns"),
      Metric: hasMetrics && effect.metric,
      Mitigation: hasNames && name(effect),
      [measureOf(view.unit)]: overheadOf(shown),
      "95% interval": intervalOf(shown),
      "In CPU time": effect.cpuTime && overheadOf(effect.cpuTime),
      Proof: hasProofs && (effect.kind === "control" ? "" : effect.proof),
      "": remarkOn(shown, hasProofs),
    };
  });
  const [{ result, effect }] = lines as [Line];
  const caption = sentences([
    !hasNames && `Each row is the ${effect.kind === "total" ? "" : "cost of "}${name(effect)}.`,
    !hasResults && describeSummary(result),
    hasResults && !hasStates && result.state && `These figures are ${withCore(result.state)}.`,
    lines.length > mostRows && `The report has ${countOf(lines.length - mostRows, "more row")}.`,
  ]);
  return { kind: "table", caption, rows: tableOf(rows) };
}

function tableOfDecision(view: View, decision: Decision): Piece[] {
  return [
    { kind: "table", caption: describeColumns(decision), rows: decisionTable(view, decision) },
    paragraph(
      "Isolation protects more: what hardening misses can reach all who share the process.",
    ),
  ];
}

function answerAndTable(view: View): Piece[] {
  const [decision] = decisionsIn(view);
  if (decision?.length === view.series.flat().length)
    return [paragraph(answerOnIsolation(view)), ...tableOfDecision(view, decision)];
  const answers =
    view.leads.length > 0
      ? answersByLine(view).map((parts) => parts.join(""))
      : [
          ...answersOnBoots(view),
          ...view.series.flatMap((each) => answerOf(view, each, true) ?? []),
        ];
  const lines = chosenLines(view);
  return [
    ...answers.slice(0, mostAnswers).map(paragraph),
    ...(lines.length > 0 ? [tableOfLines(view, lines)] : []),
  ];
}

function troublesOf(view: View): Piece[] {
  const results = view.series.flat();
  const remarks = (heading: string): string[] =>
    results.flatMap((result) => remarksOn(result, view.unit)[heading] ?? []);
  const unavailable = results.flatMap(({ proofs }) =>
    proofs.filter(({ proof }) => proof === "unavailable").map(describeProof),
  );
  const standIns = results.slice(0, 1).flatMap(({ plan }) => describeStandIns(plan));
  const troubles = {
    Failures: remarks("Failures"),
    Warnings: [...warningsOfReport(view), ...remarks("Warnings"), ...unavailable, ...standIns],
  };
  return Object.entries(troubles).flatMap(([heading, all]) => {
    const items = [...new Set(all)];
    const rest = items.splice(mostRemarks);
    return section(
      heading,
      list(rest.length > 0 ? [...items, `${rest.length} more are in the report.`] : items),
    );
  });
}

export const renderEnding = (view: View, width?: number): string =>
  renderText([...answerAndTable(view), ...troublesOf(view)], width);
