// Isolate or harden? The answer for a script's tenants, or a browser's sites: what is cheaper, and what each buys.

import { extent, groups, mean, sort } from "d3-array";
import { type BreakEven, breakEvenIn } from "../analyse/break-even.js";
import { type Choice, choicesIn } from "../analyse/choices.js";
import { costsIn } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { scriptOf } from "../analyse/workload.js";
import { facts } from "../study/facts.js";
import { type Table, countOf, formatMilliseconds, listOf, percent } from "../system/text.js";
import { describeFlushing, describeStandIns } from "./notes.js";
import { caveatOf, markOf, sentences } from "./phrases.js";
import { type Piece, captioned, paragraph, tableOf, tables } from "./pieces.js";
import { partNameOf, withHeld } from "./titles.js";
import { type View, cpuOf } from "./view.js";

const isolation = "site-isolation";

const nounOf = (mitigation: string): string =>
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

const metricNames: Record<string, string> = { cpu: "CPU time" };

function levelOf(result: Result, metric: string, arm?: string): string | undefined {
  const logs = arm ? costsIn(result, metric).contrast(facts.scores(result.plan), { [arm]: 1 }) : [];
  const level = Math.exp(mean(logs) ?? NaN);
  if (!level) return undefined;
  return metric === "memory" ? `${Number(level.toPrecision(3))} MiB` : formatMilliseconds(level);
}

/** By how much less it takes than the other. */
function cheaperOf({ cheaper, first, overhead, low, high, doubts }: Choice): string {
  if (!cheaper) return doubts.length > 0 ? "in doubt" : "too close to tell";
  const saving = (ratio: number | null): number =>
    cheaper === first ? -Number(ratio) : Number(ratio) / (1 + Number(ratio));
  const margin = Math.abs(saving(high) - saving(low)) / 2;
  return `${nounOf(cheaper)}, ${percent(saving(overhead))} ±${(100 * margin).toFixed(1)}`;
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
      For: isServer && choice.metric === "time" ? "request" : choice.metric,
      Neither: levelOf(result, choice.metric, "baseline"),
      Isolated: levelOf(result, choice.metric, armOf(isolation)),
      Hardened: levelOf(result, choice.metric, armOf(hardeningIn(result))),
      Both: levelOf(result, choice.metric, armOf("total")),
      "Cheaper, by": cheaperOf(choice),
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
    const which = known ? `${nounOf(known)} is cheaper at ${end}` : "too close to tell";
    return `no clear length from ${shortest} to ${longest}: ${which}${mark}`;
  }
  const from = low === null ? `under ${shortest}` : formatMilliseconds(low);
  const to = high === null ? `over ${longest}` : formatMilliseconds(high);
  const side = cheaperIfLong
    ? `${nounOf(cheaperIfLong)} is cheaper above`
    : `${nounOf(cheaperIfShort ?? "")} is cheaper below`;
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

function describeTally(choices: Choice[], unit: string): string {
  const wins = (noun: string): number =>
    choices.filter(({ cheaper }) => cheaper && nounOf(cheaper) === noun).length;
  const [hardening, isolating] = [wins("hardening"), wins("isolation")];
  const metrics = [...new Set(choices.map(({ metric }) => metricNames[metric] ?? metric))];
  const isOpen = choices.some(({ cheaper, doubts }) => !cheaper && doubts.length === 0);
  const isDoubted = choices.some(({ doubts }) => doubts.length > 0);
  const rest = [isOpen && "too close to tell", isDoubted && "in doubt"].filter(Boolean);
  const all = `${countOf(choices.length, "comparison")} of ${listOf(metrics)}`;
  if (hardening === choices.length)
    return `hardening was cheaper than a process for each ${unit}, in all ${all}.`;
  return sentences([
    `hardening was cheaper in ${hardening || "none"} of ${all}, and a process for each ${unit} in ${isolating || "none"}.`,
    rest.length > 0 && `The rest are ${rest.join(", or ")}.`,
  ]);
}

function describeLongRequests(results: Result[]): string | undefined {
  const lengths = results
    .flatMap((result) => breakEvenIn(result) ?? [])
    .filter(({ cheaperIfLong, doubts }) => cheaperIfLong === isolation && doubts.length === 0)
    .flatMap(({ value }) => value ?? []);
  if (lengths.length === 0) return undefined;
  const ends = new Set((extent(lengths) as number[]).map(formatMilliseconds));
  const length =
    ends.size > 1
      ? `Where that length could be found, it was between ${listOf([...ends])}`
      : `That length was about ${listOf([...ends])}`;
  return `Isolation was faster once a request was long enough. ${length}.`;
}

/** In a sentence or two for each engine. */
export function answerOnIsolation(view: View): string {
  const results = decisionsIn(view).flat();
  const distinct = (some: Result[], of: (result: Result) => string): string =>
    listOf([...new Set(some.map(of))]);
  const byEngine = groups(results, ({ plan }) => withHeld(plan.engine.name, plan));
  return sentences(
    byEngine.flatMap(([engine, own]) => {
      const isServer = own.some(hasTenants);
      const work = distinct(own, ({ plan }) => (isServer ? scriptOf(plan) : plan.suite));
      const place = `${engine}, on ${distinct(own, (result) => cpuOf(view, result))}`;
      const tally = describeTally(own.flatMap(choicesIn), isServer ? "tenant" : "site");
      return [`For ${work} on ${place}, ${tally}`, describeLongRequests(own)];
    }),
  );
}

export function describeColumns(results: Decision): string {
  if (!hasTenants(results[0]))
    return "Each figure is a mean over pages or tests, and ± is the 95% interval.";
  return sentences([
    "Memory and start-up are for one more tenant, and ± is the 95% interval.",
    results.length > 1 && "Many tenants have each run less, so their code is colder.",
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
    ...tables(`break-even ${work}`, lengths, subject),
    ...[...whatEachBuys(first), ...describeStandIns(plan)].map(paragraph),
  ];
}
