// Isolate or harden? The answer in words.

import { extent, groups } from "d3-array";
import { breakEvenIn } from "../analyse/break-even.js";
import { type Choice, choicesIn } from "../analyse/choices.js";
import type { Result } from "../analyse/results.js";
import { scriptOf } from "../analyse/workload.js";
import { formatMilliseconds, listOf } from "../system/text.js";
import { decisionsIn, hasTenants, isolation, nounOf } from "./decision.js";
import { sentences } from "./phrases.js";
import { withHeld } from "./titles.js";
import { type View, cpuOf } from "./view.js";

const metricNames: Record<string, string> = { cpu: "CPU time" };

function outcomeOf(choices: Choice[]): [before: string, after: string] {
  const [hardening = 0, isolating = 0] = ["hardening", "isolation"].map(
    (noun) => choices.filter(({ cheaper }) => cheaper && nounOf(cheaper) === noun).length,
  );
  const { length } = choices;
  if (hardening === length) return ["Hardening was cheaper in", ""];
  if (isolating === length) return ["Isolation was cheaper in", ""];
  if (choices.every(({ doubts }) => doubts.length > 0)) return ["The figures are in doubt for", ""];
  if (hardening + isolating === 0) return ["There was no clear difference in", ""];
  if (isolating === 0)
    return [
      "Hardening was cheaper in",
      ` in ${hardening} of ${length} cases, and never clearly dearer`,
    ];
  return [
    "Isolation was cheaper in",
    ` in ${isolating} of ${length} cases, and hardening in ${hardening || "none"}`,
  ];
}

function describeOutcomes(choices: Choice[]): string[] {
  const outcomes = groups(choices, ({ metric }) => metricNames[metric] ?? metric).map(
    ([metric, own]) => ({ metric, words: outcomeOf(own) }),
  );
  return groups(outcomes, ({ words }) => words.join("|")).map(([words, own]) =>
    `${words}.`.replace("|", ` ${listOf(own.map(({ metric }) => metric))}`),
  );
}

function describeHeavyRequests(results: Result[]): string {
  const lengths = results
    .flatMap((result) => breakEvenIn(result) ?? [])
    .filter(({ cheaperIfLong, doubts }) => cheaperIfLong === isolation && doubts.length === 0)
    .flatMap(({ value }) => value ?? []);
  if (lengths.length === 0) return "No clear break-even was found for heavier requests.";
  const ends = [...new Set((extent(lengths) as number[]).map(formatMilliseconds))];
  const cases =
    results.length > 1 ? `In ${lengths.length} of ${results.length} cases, isolation` : "Isolation";
  if (ends.length === 1)
    return `${cases} would be faster for requests that take over about ${ends.join("")}.`;
  return `${cases} would be faster for heavy requests. They broke even between ${listOf(ends)} a request.`;
}

/** In a few sentences for each engine. */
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
      const outcomes = describeOutcomes(own.flatMap(choicesIn)).join(" ");
      return [
        `For ${work} on ${place}, ${outcomes.replace(/^./, (first) => first.toLowerCase())}`,
        isServer && describeHeavyRequests(own),
      ];
    }),
  );
}

/** Cheaper is not the whole answer. Nothing, if no study sets the two against each other. */
export function describeIsolation(view: View): string | undefined {
  const units = new Set(
    decisionsIn(view).map(([first]) => (hasTenants(first) ? "tenant" : "site")),
  );
  if (units.size === 0) return undefined;
  return `Isolation, which is a process for each ${[...units].join(" or ")}, protects more. An attack that gets past hardening can read the whole process.`;
}
