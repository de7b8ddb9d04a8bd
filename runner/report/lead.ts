// The sentences that open a report on several machines: does the cost persist?

import { groups } from "d3-array";
import { type GenerationCost, fewestCores, judged } from "../analyse/generations.js";
import { type LeftOut, leftOutOf } from "../analyse/line-up.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Trend } from "../analyse/trends.js";
import { formatMilliseconds, listOf } from "../system/text.js";
import { causeOf, costOf } from "./answer.js";
import { describeLeaning } from "./bridges.js";
import { withInterval } from "./phrases.js";
import { plainSubjectOfTrend, subjectOf } from "./titles.js";
import { twoPlaces } from "./trend-tables.js";
import type { View } from "./view.js";

/** Two CPUs in unknown states may differ by their neighbours' load alone. */
export const withoutUnlikeRatio = (lead: Trend): Trend =>
  lead.state ? lead : { ...lead, ratio: null, years: null, verdict: "undecided" };

const conclusions: Record<Trend["verdict"], string> = {
  persistent: "the cost persists",
  rising: "the cost rises",
  falling: "the cost falls",
  undecided: "there is no verdict yet",
};

/** How the overhead has changed, where that is clear and the verdict does not say it. */
export function changeIn({ verdict, ratio }: Trend): string | undefined {
  if (!ratio || verdict === "rising" || verdict === "falling") return undefined;
  return ratio.low > 1 ? "has grown" : ratio.high < 1 ? "has shrunk" : undefined;
}

function conclusionOf(lead: Trend): string {
  const span = lead.years ? ` from ${lead.years.join(" to ")}` : "";
  const change = changeIn(lead);
  const link = lead.verdict === "undecided" ? "but" : "and";
  return `${lineNameOf(lead)} CPUs${span}, ${conclusions[lead.verdict]}${change ? `, ${link} the overhead ${change}` : ""}:`;
}

const withYear = ({ microarchitecture, year }: GenerationCost): string =>
  year === null ? microarchitecture : `${microarchitecture} (${year})`;

function whyNoRatio({ state, generations, reason }: Trend): string {
  if (!state) return "the core's state is not known, so it is compared with no other CPU";
  if (generations.length >= fewestCores) return reason ?? "";
  return `a verdict needs this comparison on ${fewestCores} core designs, and it has 1`;
}

/** A CPU can have a greater overhead only because its baseline is faster. */
function timesOn(ends: GenerationCost[]): string {
  const [newest, oldest] = ends;
  if (ends.some(({ addedMs }) => !(Number(addedMs) > 0))) return "";
  const added = ends.map(
    (each) =>
      `${formatMilliseconds(each.addedMs ?? NaN)}${oldest ? ` on ${each.microarchitecture}` : ""}`,
  );
  const pace = (newest?.baselineTime ?? NaN) / (oldest?.baselineTime ?? NaN);
  const baseline = pace
    ? `, and the baseline takes ${twoPlaces(pace)} times as long on the newer`
    : "";
  return ` The time added to an iteration is ${added.join(", against ")}${baseline}.`;
}

function evidenceOf(view: View, lead: Trend): string {
  const { generations, ratio } = lead;
  const known = judged(generations);
  const [oldest, newest] = [known[0], known.at(-1) ?? (generations.at(-1) as GenerationCost)];
  const cost = costOf(view, { ...lead, ...newest, metric: "time", reason: null });
  const onTop = lead.without.length > 0 ? `on top of ${listOf(lead.without)}, ` : "";
  const edition =
    lead.edition.engine.recipe && !lead.isTodays
      ? " (with other patches than this spectax builds)"
      : "";
  const now = `in ${plainSubjectOfTrend(lead)}${edition}, ${onTop}${causeOf(lead)} ${cost} on ${withYear(newest)}`;
  const day = newest.coversAnotherDay ? "cover" : "do not cover";
  if (!ratio || !oldest) {
    const covers = newest.coversAnotherDay ? "covers" : "does not cover";
    return `${now}, but ${whyNoRatio(lead)}.${timesOn([newest])} The interval ${covers} a repeat on another day.`;
  }
  const times = `${withInterval(ratio, twoPlaces)} times the overhead on ${withYear(oldest)}`;
  return `${now}, which is ${times}.${timesOn([newest, oldest])} The intervals ${day} a repeat on another day.`;
}

/** One paragraph for each line of CPUs, in two parts: the conclusion, and the rest. */
export const answersByLine = (view: View): [conclusion: string, rest: string][] =>
  view.leads
    .map(withoutUnlikeRatio)
    .map((lead) => [`On ${conclusionOf(lead)}`, ` ${evidenceOf(view, lead)}`]);

function describeLeftOut(view: View, lead: Trend): string[] {
  const causes: Record<LeftOut["cause"], string> = {
    "other-workload": `the chart is of ${plainSubjectOfTrend({ ...lead, state: null, byCore: null })}, with one scoring and baseline`,
    "no-figure": "there is no figure that can join a trend",
    "other-mitigations": "the chart is of other mitigations",
    "fuller-run": "the chart has a longer or more recent run of yours on that CPU",
  };
  return groups(leftOutOf(view), ({ cause }) => cause).map(([cause, own]) => {
    const subjects = [...new Set(own.map(({ result }) => subjectOf(view, result)))];
    return `Your results for ${listOf(subjects)} are not in the main chart, because ${causes[cause]}.`;
  });
}

export function limitsOfAnswers(view: View): string[] {
  const { leads } = view;
  return [...(leads[0] ? describeLeftOut(view, leads[0]) : []), ...describeLeaning(leads)];
}
