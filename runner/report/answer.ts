// The answer to each question, in a sentence or two.

import { greatest, groups, sort } from "d3-array";
import type { Effect } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import { cpuNameOf } from "../analyse/machines.js";
import type { Result } from "../analyse/results.js";
import { nameOfTrend } from "./across.js";
import { figureOf, listOf, nameOf, readingOf, subjectOf } from "./phrases.js";
import { type View, inUnit, machineOf } from "./view.js";

const measured = ({ effects }: Result, metric = "time"): Effect[] =>
  effects.filter((each) => each.test === null && each.metric === metric && each.overhead !== null);

/** The total, or else the dearest step. */
function headlineOf(result: Result): Effect | undefined {
  const effects = measured(result);
  const steps = effects.filter(({ kind }) => kind === "step");
  return (
    effects.find(({ kind }) => kind === "total") ?? greatest(steps, ({ overhead }) => overhead)
  );
}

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
  const costs = ends.map(({ effect, cpu }) => `${costOf(view, effect)} on ${cpu}`);
  return costs.length > 1 ? `from ${costs.join(" to ")}` : costs.join("");
}

function answerOf(view: View, series: Series): string | undefined {
  const subject = subjectOf(series[0]);
  const answers = series.flatMap((result) => {
    const effect = headlineOf(result);
    return effect ? answerIn(view, result, effect) : [];
  });
  const fullest = greatest(answers, ({ effect }) => effect.with.length);
  if (!fullest) {
    const asked = series[0].effects.some(({ kind }) => kind === "step");
    return asked ? `In ${subject}, no mitigation has a figure. The tables say why.` : undefined;
  }

  const cause = causeOf(fullest.effect);
  const alike = answers.filter(({ effect }) => causeOf(effect) === cause);
  if (alike.length > 1) return `In ${subject}, ${cause} ${rangeOf(view, alike)}.`;
  const { result, effect, cpu } = fullest;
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
    ({ result, effect }) => `In ${subjectOf(result)}, ${nameOf(effect)}`,
  ).map(
    ([opening, own]) =>
      `${opening} costs ${rangeOf(view, own)}, by the weaker evidence of unpaired boots.`,
  );
  const decided = view.trends.filter(({ verdict }) => verdict !== "undecided");
  const verdicts = groups(decided, ({ series }) => series).map(([, trends]) => {
    const clauses = trends.map(
      (each) => `${nameOfTrend(each).replace(/^\+ /, "")} is ${each.verdict}`,
    );
    return `Across ${trends[0]?.maker}'s generations, in ${trends[0]?.suite}, ${listOf(clauses)}.`;
  });
  return [...verdicts, ...view.series.flatMap((series) => answerOf(view, series) ?? []), ...boots];
}
