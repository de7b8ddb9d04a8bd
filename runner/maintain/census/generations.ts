// The census's passages on the default study, across CPUs and sittings.

import { groups, sort } from "d3-array";
import { costOn, generationsIn } from "../../analyse/generations.js";
import { headlinesOf } from "../../analyse/headline.js";
import { lineNameOf } from "../../analyse/microarchitecture.js";
import { sittingsOf } from "../../analyse/results.js";
import { type Trend, bySeries } from "../../analyse/trends.js";
import { answersByLine, limitsOfAnswers } from "../../report/answer.js";
import { cellInState, shareOf } from "../../report/core.js";
import { markdownTable } from "../../report/markdown.js";
import { figureOf, nameOf, wholeSuite } from "../../report/phrases.js";
import { withInterval } from "../../report/tables.js";
import { twoPlaces } from "../../report/trend-tables.js";
import type { View } from "../../report/view.js";
import { coreStates } from "../../system/core-states.js";
import { listOf, percent } from "../../system/text.js";
import { areEnginesThree, cpuOf, currentLadders, inOrder } from "./sources.js";

export function answer(view: View): string {
  const sentences = answersByLine(view).map(([conclusion, rest]) => `**${conclusion}**${rest}`);
  return [...sentences, ...limitsOfAnswers(view)].join("\n\n");
}

const engineTotal = "The engine's three";

/** The ladder's steps, and the one total that a host without SSBD has too. */
function columnOf(trend: Trend): string | undefined {
  if (trend.kind === "step") return nameOf(trend);
  return areEnginesThree(trend.with) ? engineTotal : undefined;
}

function rowsOf(series: Trend[], columns: string[]): string[][] {
  const [{ state }] = series as [Trend];
  const trends = columns.map((column) => series.find((trend) => columnOf(trend) === column));
  const costs = generationsIn(series).map((cpu) => [
    `${cpu.microarchitecture} (${cpu.year})${state ? `, ${state}` : ""}`,
    ...trends.map((trend) => {
      const cost = trend && costOn(trend, cpu);
      return cost ? figureOf(cost) : "n/a";
    }),
  ]);
  if (trends.every((trend) => !trend?.ratio)) return costs;
  return [
    ...costs,
    [
      "Newest / oldest",
      ...trends.map((trend) => (trend?.ratio ? withInterval(trend.ratio, twoPlaces) : "n/a")),
    ],
    [
      `Verdict on ${lineNameOf(series[0] as Trend)}`,
      ...trends.map((trend) => trend?.verdict ?? "n/a"),
    ],
  ];
}

function tableOfEdition(trends: Trend[], current: string): string {
  const { edition } = trends[0] as Trend;
  const inLadder = sort(
    trends,
    (trend) => trend.with.length,
    ({ kind }) => kind === "total",
  );
  const columns = [...new Set(inLadder.flatMap((trend) => columnOf(trend) ?? []))];
  // A figure over all turns is of whatever mix of states it met, so it yields to the states' own.
  const shown = bySeries(trends).filter((series) =>
    series.every(({ byCore }) => !byCore?.alone && !byCore?.shared),
  );
  const undecided = shown.filter((series) => series.every(({ ratio }) => !ratio));
  const lines = [...new Set(undecided.flat().map(lineNameOf))];
  const caption = [
    edition.name === current ? "Today's edition" : "An earlier edition",
    `, ${edition.name}, `,
    trends.some(({ state }) => state) ? "with the core alone and shared." : "over all turns.",
    lines.length > 0 ? ` It has no verdict on ${listOf(lines)}.` : "",
  ].join("");
  const rows = sort(shown, ([first]) => lineNameOf(first)).flatMap((each) => rowsOf(each, columns));
  return `${caption}\n\n${markdownTable([["CPU", ...columns], ...rows])}`;
}

export function generations(view: View): string {
  const [main] = headlinesOf(view.trends);
  const [{ edition: current }] = currentLadders(view);
  const ladders = view.trends.filter(
    ({ topic, studies }) => topic === main?.lead.topic && studies.includes("default"),
  );
  return sort(
    groups(ladders, ({ edition }) => edition.name),
    ([name]) => name === current,
  )
    .map(([, own]) => tableOfEdition(own, current))
    .join("\n\n");
}

export function sittings(view: View): string {
  const ladders = currentLadders(view);
  const rows = inOrder(view, ladders.flatMap(sittingsOf)).flatMap((result) => {
    const totals = [...result.runningTotals, ...wholeSuite(result)].filter(
      ({ kind, test, with: on }) =>
        kind === "total" && test === null && (areEnginesThree(on) || on.includes("ssbd")),
    );
    const share = shareOf(result, "shared");
    const place = [
      cpuOf(view, result),
      result.started.slice(0, 16).replace("T", " "),
      share === null ? "n/a" : percent(share),
    ];
    return totals.map((effect, n) => [
      ...place.map((cell) => (n === 0 ? cell : "")),
      effect.with.includes("ssbd") ? "With SSBD" : engineTotal,
      ...coreStates.map((state) => cellInState("overhead", effect, state)),
      figureOf(effect),
    ]);
  });
  const heading = [
    "CPU",
    "Began (UTC)",
    "Shared",
    "Cost",
    "Core alone",
    "Core shared",
    "All turns",
  ];
  return `Edition ${ladders[0].edition}.\n\n${markdownTable([heading, ...rows])}`;
}
