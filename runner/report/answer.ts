// The answer to each question, in a sentence or two.

import { greatest, groups, sort } from "d3-array";
import type { Effect } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import { cpuNameOf } from "../analyse/machines.js";
import type { Result } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { listOf } from "../support/text.js";
import { nameOfTrend } from "./across.js";
import { figureOf, nameOf, readingOf } from "./phrases.js";
import { placeOf, subjectOf, subjectOfTrend } from "./titles.js";
import { type View, inUnit, machineOf } from "./view.js";

const measured = ({ effects }: Result, metric = "time"): Effect[] =>
  effects.filter((each) => each.test === null && each.metric === metric && each.overhead !== null);

/** The fullest total, or else the step that is dearest on any machine. */
function headlineOf(series: Series): Effect | undefined {
  const effects = series.flatMap((result) => measured(result));
  const ofKind = (wanted: string): Effect[] => effects.filter(({ kind }) => kind === wanted);
  return (
    greatest(ofKind("total"), (total) => total.with.length) ??
    greatest(ofKind("step"), ({ overhead }) => overhead)
  );
}

const keyOf = (effect: Effect): string =>
  JSON.stringify([effect.mitigation, effect.with, effect.without]);

function costOf({ unit }: View, effect: Effect): string {
  const shown = inUnit(unit, effect);
  const bound = readingOf(shown);
  const figure = bound.startsWith("at most") ? bound : figureOf(shown);
  const what = { time: unit === "score" ? "of the score" : "more time", cpu: "more CPU time" };
  return `${figure} ${what[effect.metric as keyof typeof what] ?? `more ${effect.metric}`}`;
}

function causeOf(effect: Effect): string {
  if (effect.kind !== "total") return `${nameOf(effect).replace(/^\+ /, "")} costs`;
  return `${listOf(effect.with)}${effect.proof === "unverified" ? " (unverified)" : ""} together cost`;
}

interface Answer {
  result: Result;
  effect: Effect;
  cpu: string;
}

function answerIn(view: View, result: Result, effect: Effect): Answer {
  return { result, effect, cpu: cpuNameOf(machineOf(view, result)) };
}

function rangeOf(view: View, answers: Answer[]): string {
  const inOrder = sort(answers, ({ effect }) => effect.overhead);
  const ends = inOrder.filter((_, n) => n === 0 || n === inOrder.length - 1);
  const results = answers.map(({ result }) => result) as Series;
  const isOneCpu = ends[0]?.cpu === ends[1]?.cpu;
  const costs = ends.map(({ result, effect, cpu }) => {
    const place = isOneCpu ? ` (${placeOf(view, result, results)})` : "";
    return `${costOf(view, effect)} on ${cpu}${place}`;
  });
  return costs.length > 1 ? `from ${costs.join(" to ")}` : costs.join("");
}

function answerOf(view: View, series: Series): string | undefined {
  const subject = subjectOf(view, series[0]);
  const headline = headlineOf(series);
  const answers = series.flatMap((result) =>
    measured(result)
      .filter((effect) => headline && keyOf(effect) === keyOf(headline))
      .map((effect) => answerIn(view, result, effect)),
  );
  const [first] = answers;
  if (!first) {
    const asked = series[0].effects.some(({ kind }) => kind === "step");
    return asked ? `In ${subject}, no mitigation has a figure. The tables say why.` : undefined;
  }

  const cause = causeOf(
    answers.find(({ effect }) => effect.proof === "unverified")?.effect ?? first.effect,
  );
  if (answers.length > 1) return `In ${subject}, ${cause} ${rangeOf(view, answers)}.`;
  const { result, effect, cpu } = first;
  const others = ["cpu", "memory"].flatMap(
    (metric) =>
      measured(result, metric).find(({ mitigation }) => mitigation === effect.mitigation) ?? [],
  );
  const steps = measured(result).filter(({ kind }) => kind === "step");
  const rank = effect.kind === "step" && steps.length > 1 ? ", the most of those measured" : "";
  const control = measured(result).find(({ kind }) => kind === "control");
  const costs = listOf([effect, ...others].map((each) => costOf(view, each)));
  const floor = control
    ? ` Identical arms differed by ${figureOf(inUnit(view.unit, control))}.`
    : "";
  return `In ${subject}, on ${cpu}, ${cause} ${costs}${rank}.${floor}`;
}

export function answersOf(view: View): string[] {
  const compared = view.boots.flatMap(({ reference, effects: [effect] }) =>
    effect && effect.overhead !== null ? answerIn(view, reference, effect) : [],
  );
  const boots = groups(
    compared,
    ({ result, effect }) => `In ${subjectOf(view, result)}, ${nameOf(effect)}`,
  ).map(
    ([opening, own]) =>
      `${opening} costs ${rangeOf(view, own)}, by the weaker evidence of unpaired boots.`,
  );
  const decided = view.trends.filter(({ verdict }) => verdict !== "undecided");
  const verdicts = groups(decided, ({ series }) => series).map(([, trends]) => {
    const clauses = trends.map(
      (each) =>
        `${nameOfTrend(each).replace(/^\+ /, "")} is ${each.verdict}${each.kind === "boot" ? " (by unpaired boots)" : ""}`,
    );
    const first = trends[0] as Trend;
    return `Across ${first.maker}'s generations, in ${subjectOfTrend(view, first)}, ${listOf(clauses)}.`;
  });
  return [...verdicts, ...view.series.flatMap((series) => answerOf(view, series) ?? []), ...boots];
}
