// The answer to each question, in a sentence or two.

import { greatest, groups, sort } from "d3-array";
import { inState } from "../analyse/by-core.js";
import { type Effect, byTestOf, isSameComparison } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import type { Result } from "../analyse/results.js";
import { coreStates } from "../system/core-states.js";
import { listOf, percent } from "../system/text.js";
import { cellInState } from "./core.js";
import {
  type Named,
  type Readable,
  caveatOf,
  figureIn,
  figureOf,
  markOf,
  nameOf,
  readingOf,
  withCore,
} from "./phrases.js";
import { placeOf, subjectOf } from "./titles.js";
import { type View, cpuOf, inUnit } from "./view.js";

export const measured = ({ effects, state }: Result, metric = "time"): Effect[] =>
  effects
    .filter((each) => each.test === null && each.metric === metric && each.overhead !== null)
    .map((effect) => inState(effect, state));

/** The fullest total, or else the step that is dearest on any machine. */
export function headlineOf(series: Series): Effect | undefined {
  const effects = series.flatMap((result) => measured(result));
  const ofKind = (wanted: string): Effect[] => effects.filter(({ kind }) => kind === wanted);
  return (
    greatest(ofKind("total"), (total) => total.with.length) ??
    greatest(ofKind("step"), ({ overhead }) => overhead)
  );
}

export function costOf({ unit }: View, effect: Readable): string {
  const shown = inUnit(unit, effect);
  const bound = readingOf(shown);
  const figure = bound.startsWith("at most") ? bound : figureOf({ ...shown, doubts: [] });
  const what = {
    time: unit === "score" ? "of the score" : "more time",
    cpu: "more CPU time",
    "start-up": "more to start up",
    "first-call": "more in the first call",
    p99: "more at p99",
  };
  return `${figure} ${what[effect.metric as keyof typeof what] ?? `more ${effect.metric}`}${markOf(effect)}`;
}

export function causeOf(effect: Named): string {
  if (effect.kind !== "total") return `${nameOf(effect).replace(/^\+ /, "")} costs`;
  return `${listOf(effect.with)} together${caveatOf(effect)} cost`;
}

interface Answer {
  result: Result;
  effect: Effect;
}

function rangeOf(view: View, answers: Answer[]): string {
  const inOrder = sort(answers, ({ effect }) => effect.overhead);
  const ends = inOrder.filter((_, n) => n === 0 || n === inOrder.length - 1);
  const results = answers.map(({ result }) => result) as Series;
  const cpus = ends.map(({ result }) => cpuOf(view, result));
  const costs = ends.map(({ result, effect }) => {
    const cpu = cpuOf(view, result);
    const place = cpus[0] === cpus[1] ? placeOf(view, result, results) : cpu;
    const turns = ends.some((end) => end.effect.state) ? ` ${withCore(effect.state)}` : "";
    return `${costOf(view, effect)} on ${place.startsWith(cpu) ? place : `${cpu} (${place})`}${turns}`;
  });
  return costs.length > 1 ? `from ${costs.join(" to ")}` : costs.join("");
}

function statesOf({ unit }: View, effect: Effect): string {
  if (!effect.byCore) return "";
  const others = coreStates.flatMap((state) => {
    const share = effect.byCore?.[state]?.share;
    if (share === undefined || state === effect.state) return [];
    return ` With the core ${state}, as it was for ${percent(share)} of the time, it is ${cellInState(unit, effect, state)}.`;
  });
  return ` That is ${withCore(effect.state)}.${others.join("")}`;
}

/** One page can be most of their mean. */
function pagesOf(view: View, result: Result, effect: Effect): string {
  const known = byTestOf(result, effect).filter(({ overhead }) => overhead !== null);
  const pages = sort(known, ({ overhead }) => overhead);
  if (result.traffic.length === 0 || pages.length < 2) return "";
  const [least, most] = [pages[0], pages.at(-1)].map(
    (page) => page && `${figureIn(view.unit, page)} for ${page.test}`,
  );
  return ` That time is a mean over ${pages.length} pages, from ${least} to ${most}.`;
}

/** A brief one leaves out what the table under it has. */
export function answerOf(view: View, series: Series, isBrief = false): string | undefined {
  const subject = subjectOf(view, series[0]);
  const headline = headlineOf(series);
  const answers = series.flatMap((result) =>
    measured(result)
      .filter((effect) => headline && isSameComparison(effect, headline))
      .map((effect) => ({ result, effect })),
  );
  const [first] = answers;
  if (!first) {
    const asked = series[0].effects.some(({ kind }) => kind === "step");
    return asked ? `In ${subject}, no mitigation has a figure.` : undefined;
  }

  const cause = causeOf(
    answers.find(({ effect }) => effect.proof === "unverified")?.effect ?? first.effect,
  );
  if (answers.length > 1) return `In ${subject}, ${cause} ${rangeOf(view, answers)}.`;
  const { result, effect } = first;
  const others = ["cpu", "memory", "start-up", "first-call", "p99"].flatMap(
    (metric) =>
      measured(result, metric).find(({ mitigation }) => mitigation === effect.mitigation) ?? [],
  );
  const steps = measured(result).filter(({ kind }) => kind === "step");
  const rank =
    effect.kind === "step" && steps.length > 1 ? ", and is the dearest of those measured" : "";
  const control = measured(result).find(({ kind }) => kind === "control");
  const costs = listOf([effect, ...others].map((each) => costOf(view, each)));
  const floor = control
    ? ` Two identical engines differed by ${figureIn(view.unit, control)}.`
    : "";
  const inCpuTime = effect.cpuTime
    ? ` It spends time waiting, and in CPU time the overhead is ${figureOf({ ...effect.cpuTime, doubts: effect.doubts })}.`
    : "";
  const rest = isBrief ? "" : inCpuTime + statesOf(view, effect) + floor;
  return `In ${subject}, on ${cpuOf(view, result)}, ${cause} ${costs}${rank}.${pagesOf(view, result, effect)}${rest}`;
}

export function answersOnBoots(view: View): string[] {
  const compared = view.boots.flatMap(({ reference, effects: [effect] }) =>
    effect && effect.overhead !== null ? { result: reference, effect } : [],
  );
  return groups(
    compared,
    ({ result, effect }) => `In ${subjectOf(view, result)}, ${nameOf(effect)}`,
  ).map(
    ([opening, own]) =>
      `${opening} costs ${rangeOf(view, own)}, by the weaker evidence of unpaired boots.`,
  );
}
