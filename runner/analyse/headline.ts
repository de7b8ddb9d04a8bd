// Chooses the trends that answer "does the cost persist?" for each line of CPUs.

import { groups, max, min, sort, sum } from "d3-array";
import { coresIn, generationsIn, judged } from "./generations.js";
import { lineNameOf } from "./microarchitecture.js";
import { type Trend, bySeries } from "./trends.js";

export interface Headline {
  /** Of one workload and edition. */
  trends: Trend[];
  /** The fullest cost that the most generations have, and so compares like with like. */
  lead: Trend;
  /** Whether it is of the workload that the most CPUs ran. */
  isOfMainWorkload: boolean;
}

const hasVerdict = (trends: Trend[]): boolean =>
  trends.some(({ verdict }) => verdict !== "undecided");

/** A figure of all turns is of whatever mix of states its sittings met, so it comes last. */
const statesByPreference = [null, "shared", "alone"];

/**
 * Of a subject's editions and states, the newest that has a verdict; or else that with the most
 * generations.
 */
export function leadingEditions(trends: Trend[]): Trend[][] {
  return groups(trends, ({ subject }) => subject).flatMap(([, own]) =>
    sort(
      bySeries(own),
      (series) => (hasVerdict(series) ? Infinity : generationsIn(series).length),
      ([{ edition }]) =>
        min(own, (each) => (each.edition.name === edition.name ? each.since : undefined)),
      ([{ state }]) => statesByPreference.indexOf(state),
    ).slice(-1),
  );
}

/** Those trends, with the other states of their editions. */
export function ofLeadingEditions(trends: Trend[]): Trend[] {
  const keyOf = ({ subject, edition }: Trend): string => `${subject} ${edition.name}`;
  const leading = new Set(leadingEditions(trends).flat().map(keyOf));
  return trends.filter((trend) => leading.has(keyOf(trend)));
}

const costKeyOf = (trend: Trend): string =>
  JSON.stringify([trend.topic, trend.with, trend.without]);

export function headlinesOf(all: Trend[]): Headline[] {
  const candidates = leadingEditions(
    all.filter(({ test, kind }) => test === null && kind !== "boot"),
  );
  const reachOf = (trend: Trend): number =>
    sum(candidates, (series) =>
      max(series, (other) => (other.topic === trend.topic ? other.generations.length : 0)),
    );
  const bestFirst = (preferred?: Trend): Trend[] =>
    sort(
      candidates.flat(),
      ({ generations }) => -coresIn(judged(generations)),
      ({ generations }) => -judged(generations).length,
      (trend) => -reachOf(trend),
      (trend) => preferred !== undefined && costKeyOf(trend) !== costKeyOf(preferred),
      ({ without }) => without.length > 0,
      (trend) => -trend.with.length,
      ({ generations }) => -(generations.at(-1)?.overhead ?? 0),
    );
  // The line that shows the most chooses the cost, and the others follow it where they can.
  const leads = groups(bestFirst(bestFirst()[0]), lineNameOf).map(([, [lead]]) => lead as Trend);
  return leads.map((lead) => ({
    trends: candidates.find((series) => series.includes(lead)) as Trend[],
    lead,
    isOfMainWorkload: lead.topic === leads[0]?.topic,
  }));
}
