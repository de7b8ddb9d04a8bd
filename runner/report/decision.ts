// Isolate or harden? The answer for a script's tenants: what is cheaper, and what each buys.

import { groups, mean, sort } from "d3-array";
import { type BreakEven, breakEvenIn } from "../analyse/break-even.js";
import { type Choice, choicesIn } from "../analyse/choices.js";
import { costsIn } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { scriptOf } from "../analyse/workload.js";
import { readAll } from "../study/catalogue.js";
import { facts } from "../study/facts.js";
import { type Table, formatMilliseconds, percent } from "../system/text.js";
import { describeFlushing, describeShares } from "./notes.js";
import { caveatOf, markOf } from "./phrases.js";
import { type Piece, paragraph, tableOf } from "./pieces.js";
import { withHeld } from "./titles.js";
import { type View, cpuOf } from "./view.js";

const isolation = "site-isolation";

const nounOf = (mitigation: string): string =>
  mitigation === isolation ? "isolation" : "hardening";

const countIn = ({ plan }: Result): number => facts.tenants(plan) ?? 0;

/** The other of its two mitigations, if it sets one against a process for each tenant. */
function hardeningIn(result: Result): string | undefined {
  const { first, second } = (countIn(result) > 0 && choicesIn(result)[0]) || {};
  return first === isolation ? second : second === isolation ? first : undefined;
}

export const isDecision = (result: Result): boolean => hardeningIn(result) !== undefined;

/** Each is of one script and one machine, by rising number of tenants. */
export const decisionsIn = (view: View): [Result, ...Result[]][] =>
  groups(view.series.flat().filter(isDecision), (result) => {
    const { host, plan } = result;
    const subject = [plan.study, facts.engine(plan), facts.testNames(plan), plan.held];
    return JSON.stringify([host.id, ...subject, hardeningIn(result)]);
  }).map(([, own]) => sort(own, countIn) as [Result, ...Result[]]);

const metricWords: Record<string, string> = { time: "request" };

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

export function decisionTable(results: Result[]): Table {
  const rows = results.flatMap((result) => {
    const { comparisons } = result.plan;
    const armOf = (name?: string): string | undefined =>
      comparisons.find(({ mitigation }) => mitigation === name)?.withArm;
    return choicesIn(result).map((choice, n) => ({
      Tenants: n === 0 ? String(countIn(result)) : "",
      For: metricWords[choice.metric] ?? choice.metric,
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

function whatEachBuys(result: Result): string[] {
  const { plan, effects } = result;
  const name = hardeningIn(result) ?? "";
  const summary = readAll()[name]?.summary ?? "The study defines it";
  const step = effects.find(({ mitigation }) => mitigation === name) ?? { proof: "" };
  return [
    `Isolation takes other tenants' data out of the process. ${describeFlushing(plan)}`,
    `Hardening is ${name}${caveatOf(step)}. ${summary}. The tenants still share a process, so whatever it misses can reach them all.`,
  ];
}

export function piecesOfDecision(view: View, results: [Result, ...Result[]]): Piece[] {
  const [first] = results;
  const subject = withHeld(`${scriptOf(first.plan)} on ${first.plan.engine.name}`, first.plan);
  const caption = `Isolate or harden? ${subject}, on ${cpuOf(view, first)}. Memory and start-up are for one more tenant, and ± is the 95% interval. Many tenants have each run less, so their code is colder.`;
  const onStandIns = first.plan.notes
    .filter((note) => note.kind === "stand-in-shares")
    .filter(({ shares }) => shares.some((share) => share === null || share >= 0.01))
    .map(({ shares }) => `${describeShares(shares)} A real runtime has those web APIs natively.`);
  return [
    { kind: "table", caption, rows: decisionTable(results) },
    { kind: "table", rows: breakEvenTable(results) },
    ...[...whatEachBuys(first), ...onStandIns].map(paragraph),
  ];
}
