// The answer to each question, in a sentence or two.

import { greatest, groups, sort } from "d3-array";
import type { Effect } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import { type GenerationCost, fewestCores, judged } from "../analyse/generations.js";
import { headlinesOf } from "../analyse/headline.js";
import { cpuNameOf } from "../analyse/machines.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Result } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { coreStates } from "../system/core-states.js";
import { listOf, percent } from "../system/text.js";
import { cellInState } from "./core.js";
import { type Named, type Readable, figureOf, nameOf, readingOf } from "./phrases.js";
import { withInterval } from "./tables.js";
import { placeOf, plainSubjectOfTrend, subjectOf } from "./titles.js";
import { twoPlaces } from "./trend-tables.js";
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

function costOf({ unit }: View, effect: Readable): string {
  const shown = inUnit(unit, effect);
  const bound = readingOf(shown);
  const figure = bound.startsWith("at most") ? bound : figureOf(shown);
  const what = { time: unit === "score" ? "of the score" : "more time", cpu: "more CPU time" };
  return `${figure} ${what[effect.metric as keyof typeof what] ?? `more ${effect.metric}`}`;
}

function causeOf(effect: Named): string {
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
    const place = isOneCpu ? placeOf(view, result, results) : cpu;
    return `${costOf(view, effect)} on ${place.startsWith(cpu) ? place : `${cpu} (${place})`}`;
  });
  return costs.length > 1 ? `from ${costs.join(" to ")}` : costs.join("");
}

function statesOf({ unit }: View, effect: Effect): string {
  const known = coreStates.flatMap((state) => {
    const share = effect.byCore?.[state]?.share;
    if (share === undefined) return [];
    return `${cellInState(unit, effect, state)} with the core ${state} (${percent(share)} of the time)`;
  });
  return known.length > 0 ? ` That is over all turns: it is ${listOf(known)}.` : "";
}

export function answerOf(view: View, series: Series): string | undefined {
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
  return `In ${subject}, on ${cpu}, ${cause} ${costs}${rank}.${statesOf(view, effect)}${floor}`;
}

export function answersOnBoots(view: View): string[] {
  const compared = view.boots.flatMap(({ reference, effects: [effect] }) =>
    effect && effect.overhead !== null ? answerIn(view, reference, effect) : [],
  );
  return groups(
    compared,
    ({ result, effect }) => `In ${subjectOf(view, result)}, ${nameOf(effect)}`,
  ).map(
    ([opening, own]) =>
      `${opening} costs ${rangeOf(view, own)}, by the weaker evidence of unpaired boots.`,
  );
}

const conclusions: Record<Trend["verdict"], string> = {
  persistent: "the cost persists",
  rising: "the cost rises",
  falling: "the cost falls",
  undecided: "there is no verdict yet",
};

const withYear = ({ microarchitecture, year }: GenerationCost): string =>
  year === null ? microarchitecture : `${microarchitecture} (${year})`;

function evidenceOf(view: View, lead: Trend): string {
  const { generations, ratio, reason } = lead;
  const known = judged(generations);
  const [oldest, newest] = [known[0], known.at(-1) ?? (generations.at(-1) as GenerationCost)];
  const cost = costOf(view, { ...lead, ...newest, metric: "time", reason: null });
  const onTop = lead.without.length > 0 ? `on top of ${listOf(lead.without)}, ` : "";
  const now = `in ${plainSubjectOfTrend(lead)}, ${onTop}${causeOf(lead)} ${cost} on ${withYear(newest)}`;
  if (ratio && oldest)
    return `${now}, which is ${withInterval(ratio, twoPlaces)} times the overhead on ${withYear(oldest)}`;
  const lack = `a verdict needs this comparison on ${fewestCores} generations, and it has ${generations.length}`;
  return `${now}, but ${generations.length < fewestCores ? lack : reason}`;
}

/** One sentence for each maker, in two halves: the conclusion, and the rest. */
export function answersByLine(view: View): [conclusion: string, rest: string][] {
  const leads = headlinesOf(view.trends).map(({ lead }) => lead);
  const conclusionOf = (lead: Trend): string =>
    `${lineNameOf(lead)} CPUs, ${conclusions[lead.verdict]}:`;
  return groups(leads, ({ maker }) => maker).map(([, own]) => {
    const [first, ...others] = own as [Trend, ...Trend[]];
    const more = others.map((lead) => `; on ${conclusionOf(lead)} ${evidenceOf(view, lead)}`);
    return [`On ${conclusionOf(first)}`, ` ${evidenceOf(view, first)}${more.join("")}.`];
  });
}

export function limitsOfAnswers(view: View): string[] {
  const hosts = headlinesOf(view.trends).flatMap(({ lead }) =>
    lead.state ? [] : lead.generations.flatMap((each) => each.hosts),
  );
  const guests = hosts.filter((id) => view.machines.get(id)?.hypervisor);
  if (guests.length === 0) return [];
  const isAll =
    guests.length === hosts.length && headlinesOf(view.trends).every(({ lead }) => !lead.state);
  const which = isAll ? "These machines" : "Some of these machines";
  return [
    `${which} are guests, whose cores were shared with others to an unknown degree. That changes some costs.`,
  ];
}
