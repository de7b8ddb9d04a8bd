// The tables that set isolation against hardening, for a script's tenants or a browser's sites.

import { groups, mean, sort } from "d3-array";
import { type BreakEven, breakEvenIn } from "../analyse/break-even.js";
import { type Choice, choicesIn } from "../analyse/choices.js";
import { costsIn } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { scriptOf } from "../analyse/workload.js";
import { facts } from "../study/facts.js";
import { type Table, formatMilliseconds, percent } from "../system/text.js";
import { describeFlushing, describeStandIns } from "./notes.js";
import { caveatOf, markOf, sentences } from "./phrases.js";
import { type Piece, captioned, paragraph, tableOf, tables } from "./pieces.js";
import { partNameOf, withHeld } from "./titles.js";
import { type View, cpuOf } from "./view.js";

export const isolation = "site-isolation";

export const nounOf = (mitigation: string): string =>
  mitigation === isolation ? "isolation" : "hardening";

export type Decision = [Result, ...Result[]];

const countIn = ({ plan }: Result): number => facts.tenants(plan) ?? 0;

export const hasTenants = (result: Result): boolean => countIn(result) > 0;

/** The other of its two mitigations, if it sets one against a process for each tenant or site. */
function hardeningIn(result: Result): string | undefined {
  const { first, second } = choicesIn(result)[0] ?? {};
  return first === isolation ? second : second === isolation ? first : undefined;
}

export const isDecision = (result: Result): boolean => hardeningIn(result) !== undefined;

/** Each is of one study and one machine. That of a script is by rising number of tenants. */
export const decisionsIn = (view: View): Decision[] =>
  groups(view.series.flat().filter(isDecision), (result) => {
    const { host, plan } = result;
    const script = hasTenants(result) && facts.testNames(plan);
    const subject = [plan.study, facts.engine(plan), script, plan.held];
    return JSON.stringify([host.id, ...subject, hardeningIn(result)]);
  }).map(([, own]) => sort(own, countIn) as Decision);

function levelOf(result: Result, metric: string, arm?: string): string | undefined {
  const logs = arm ? costsIn(result, metric).contrast(facts.scores(result.plan), { [arm]: 1 }) : [];
  const level = Math.exp(mean(logs) ?? NaN);
  if (!level) return undefined;
  return metric === "memory" ? `${Number(level.toPrecision(3))} MiB` : formatMilliseconds(level);
}

/** By how much less it takes than the other. */
function cheaperOf({ cheaper, first, overhead, low, high, doubts }: Choice): string {
  if (!cheaper) return doubts.length > 0 ? "in doubt" : "no clear difference";
  const saving = (ratio: number | null): number =>
    cheaper === first ? -Number(ratio) : Number(ratio) / (1 + Number(ratio));
  const margin = Math.abs(saving(high) - saving(low)) / 2;
  return `${nounOf(cheaper)}, by ${percent(saving(overhead))} ±${(100 * margin).toFixed(1)}`;
}

export function decisionTable(view: View, results: Result[]): Table {
  const own = { series: view.series.filter((all) => results.some((each) => all.includes(each))) };
  const rows = results.flatMap((result) => {
    const { comparisons } = result.plan;
    const isServer = hasTenants(result);
    const armOf = (name?: string): string | undefined =>
      comparisons.find(({ mitigation }) => mitigation === name)?.withArm;
    return choicesIn(result).map((choice, n) => ({
      Tenants: isServer && (n === 0 ? String(countIn(result)) : ""),
      Work: !isServer && results.length > 1 && (n === 0 ? partNameOf(own, result) : ""),
      Metric: isServer && choice.metric === "time" ? "request" : choice.metric,
      Neither: levelOf(result, choice.metric, "baseline"),
      Isolated: levelOf(result, choice.metric, armOf(isolation)),
      Hardened: levelOf(result, choice.metric, armOf(hardeningIn(result))),
      Both: levelOf(result, choice.metric, armOf("total")),
      Cheaper: cheaperOf(choice),
    }));
  });
  return tableOf(rows);
}

export function describeBreakEven(breakEven: BreakEven): string {
  const { value, low, high, cheaperIfShort, cheaperIfLong, lengths } = breakEven;
  const [shortest, longest] = [lengths[0], lengths.at(-1)].map((each) =>
    formatMilliseconds(each?.ms ?? NaN),
  );
  const mark = markOf(breakEven);
  if (cheaperIfShort && cheaperIfShort === cheaperIfLong)
    return `no length from ${shortest} to ${longest}: ${nounOf(cheaperIfShort)} is cheaper at both${mark}`;
  if (value === null || (low === null && high === null)) {
    const [known, end] = cheaperIfShort ? [cheaperIfShort, shortest] : [cheaperIfLong, longest];
    const which = known ? `${nounOf(known)} is cheaper at ${end}` : "no clear difference";
    return `no clear length from ${shortest} to ${longest}: ${which}${mark}`;
  }
  const from = low === null ? `under ${shortest}` : formatMilliseconds(low);
  const to = high === null ? `over ${longest}` : formatMilliseconds(high);
  const side = cheaperIfLong
    ? `${nounOf(cheaperIfLong)} is cheaper above that`
    : `${nounOf(cheaperIfShort ?? "")} is cheaper below that`;
  return `${formatMilliseconds(value)} [${from}, ${to}], and ${side}${mark}`;
}

export function breakEvenTable(results: Result[]): Table {
  const rows = results.flatMap((result) => {
    const breakEven = breakEvenIn(result);
    if (!breakEven) return [];
    return {
      Tenants: String(countIn(result)),
      "They break even at a request of": describeBreakEven(breakEven),
    };
  });
  return tableOf(rows);
}

export function describeColumns(results: Decision): string {
  if (!hasTenants(results[0]))
    return "Each figure is a mean over pages or tests. ± is the 95% interval, in points.";
  return sentences([
    "Memory and start-up are per further tenant. ± is the 95% interval, in points.",
    results.length > 1 && "The more tenants there are, the less each has warmed up.",
  ]);
}

function whatEachBuys(result: Result): string[] {
  const { plan, effects } = result;
  const name = hardeningIn(result) ?? "";
  const step = effects.find(({ mitigation }) => mitigation === name) ?? { proof: "" };
  const others = hasTenants(result) ? "tenants" : "sites";
  return [
    sentences([
      `Isolation takes other ${others}' data out of the process.`,
      describeFlushing(plan),
    ]),
    `Hardening is ${name}${caveatOf(step)}. The ${others} still share a process, so whatever it misses can reach them all.`,
  ];
}

export function piecesOfDecision(view: View, results: Decision): Piece[] {
  const [first] = results;
  const { plan } = first;
  const work = hasTenants(first) ? scriptOf(plan) : `the study ${plan.study}`;
  const subject = `${withHeld(`${work} on ${plan.engine.name}`, plan)}, on ${cpuOf(view, first)}`;
  const caption = `Isolated or hardened: ${subject}. ${describeColumns(results)}`;
  const lengths = captioned("Where the two cost the same.", breakEvenTable(results));
  return [
    ...tables(`decision ${work}`, [[caption, decisionTable(view, results)]]),
    ...tables(`break-even ${work}`, lengths, `For ${subject}.`),
    ...[...whatEachBuys(first), ...describeStandIns(plan)].map(paragraph),
  ];
}
