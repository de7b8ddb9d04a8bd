// The sentences that open a report on several machines: does the cost persist?

import { groups } from "d3-array";
import { type GenerationCost, fewestCores, judged } from "../analyse/generations.js";
import { type LeftOut, leftOutOf } from "../analyse/line-up.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Trend } from "../analyse/trends.js";
import { formatMilliseconds, listOf } from "../system/text.js";
import { causeOf, costOf } from "./answer.js";
import { describeLeaning } from "./bridges.js";
import { describeDays, withInterval } from "./phrases.js";
import { plainSubjectOfTrend, subjectOf } from "./titles.js";
import { changeIn, twoPlaces } from "./trend-tables.js";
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

function conclusionOf(lead: Trend): string {
  const span = lead.years ? ` from ${lead.years.join(" to ")}` : "";
  const change = changeIn(lead);
  const link = lead.verdict === "undecided" ? "but" : "and";
  return `${lineNameOf(lead)} CPUs${span}, ${conclusions[lead.verdict]}${change ? `, ${link} ${change} as a percentage` : ""}:`;
}

export const withYear = ({ microarchitecture, year }: GenerationCost): string =>
  year === null ? microarchitecture : `${microarchitecture} (${year})`;

function whyNoRatio({ state, generations, reason }: Trend): string {
  if (!state) return "it is compared with no other CPU, since the core's state is not known";
  if (generations.length >= fewestCores) return reason ?? "";
  return `a verdict needs this comparison on ${fewestCores} core designs, and it has 1`;
}

/** A CPU can have a greater overhead merely because its baseline is faster. */
function timesOn(ends: GenerationCost[]): string {
  const [newest, oldest] = ends;
  if (ends.some(({ addedMs }) => !(Number(addedMs) > 0))) return "";
  const added = ends.map(
    (each) =>
      `${formatMilliseconds(each.addedMs ?? NaN)}${oldest ? ` on ${each.microarchitecture}` : ""}`,
  );
  const pace = (newest?.baselineTime ?? NaN) / (oldest?.baselineTime ?? NaN);
  const baseline = pace
    ? ` With no mitigation, the newer takes ${twoPlaces(pace)} times as long as the older.`
    : "";
  return ` The time added to an iteration is ${listOf(added)}.${baseline}`;
}

function evidenceOf(view: View, lead: Trend): string {
  const { generations, ratio } = lead;
  const known = judged(generations);
  const [oldest, newest] = [known[0], known.at(-1) ?? (generations.at(-1) as GenerationCost)];
  const costOn = (generation: GenerationCost): string =>
    `${costOf(view, { ...lead, ...generation, metric: "time", reason: null })} on ${withYear(generation)}`;
  const onTop = lead.without.length > 0 ? `on top of ${listOf(lead.without)}, ` : "";
  const edition =
    lead.edition.engine.recipe && !lead.isTodays ? " (with another version of the patches)" : "";
  const now = `in ${plainSubjectOfTrend(lead)}${edition}, ${onTop}${causeOf(lead)} ${costOn(newest)}`;
  const days = describeDays(newest.coversAnotherDay);
  if (!ratio || !oldest) return `${now}, but ${whyNoRatio(lead)}.${timesOn([newest])} ${days}`;
  const times = `The newer overhead is ${withInterval(ratio, twoPlaces)} times the older.`;
  return `${now}, and ${costOn(oldest)}. ${times}${timesOn([newest, oldest])} ${days}`;
}

/** One paragraph for each line of CPUs, in two parts: the conclusion, and the rest. */
export const answersByLine = (view: View): [conclusion: string, rest: string][] =>
  view.leads
    .map(withoutUnlikeRatio)
    .map((lead) => [`On ${conclusionOf(lead)}`, ` ${evidenceOf(view, lead)}`]);

function describeLeftOut(view: View, lead: Trend): string[] {
  const causes: Record<LeftOut["cause"], string> = {
    "other-workload": `the chart is of ${plainSubjectOfTrend({ ...lead, state: null, byCore: null })}, and a run must have the same tests, scoring and baseline to join it`,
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
