// Which mitigations are cheapest?

import { sort } from "d3-array";
import type { Effect } from "../analyse/effects.js";
import { type Ranking, rankingsOf } from "../analyse/ranking.js";
import { readAll } from "../study/catalogue.js";
import { listOf } from "../system/text.js";
import { costOf } from "./answer.js";
import { caveatOf, figureIn, nameOf, withCore } from "./phrases.js";
import { type Captioned, tableOf } from "./pieces.js";
import { plainSubjectOf } from "./titles.js";
import { type View, cpuOf, measureOf } from "./view.js";

const mostNamed = 3;

const placeOf = (view: View, { results: [first] }: Ranking): string =>
  `${plainSubjectOf(first.plan)}, on ${cpuOf(view, first)} ${withCore(first.state)}`;

/** Those of the main chart's suite come first. */
const rankingsIn = ({ series, leads: [lead] }: View): Ranking[] =>
  sort(rankingsOf(series.flat()), ({ results: [{ plan }] }) => plan.suite !== lead?.suite);

export function answerOnCheapest(view: View): string | undefined {
  const catalogue = readAll();
  const [ranking] = rankingsIn(view);
  const steps = ranking?.steps.filter(({ mitigation }) => !catalogue[mitigation]?.isUnranked) ?? [];
  if (!ranking || steps.length < 2) return undefined;
  const describe = (step: Effect): string => {
    const onTop = step.without.length > 0 ? " on top of others" : "";
    return `${step.mitigation}${caveatOf(step)}${onTop} costs ${costOf(view, step)}`;
  };
  const cheapest = steps.slice(0, Math.min(mostNamed, steps.length >> 1)).map(describe);
  return (
    `In ${placeOf(view, ranking)}, ${listOf(cheapest)}. At the other end, ` +
    `${describe(steps.at(-1) as Effect)}. They stop different attacks, so one does not replace another.`
  );
}

/** The first ranking, and each other that has a mitigation which those before it lack. */
export function cheapestTables(view: View): Captioned[] {
  const catalogue = readAll();
  const ranked = new Set<string>();
  return rankingsIn(view).flatMap((ranking): Captioned[] => {
    const { steps } = ranking;
    if (steps.every(({ mitigation }) => ranked.has(mitigation))) return [];
    for (const { mitigation } of steps) ranked.add(mitigation);
    const rows = steps.map((step) => ({
      Mitigation: nameOf(step),
      [measureOf(view.unit)]: figureIn(view.unit, step),
      "On top of": step.without.length > 0 && listOf(step.without),
      Note: catalogue[step.mitigation]?.note,
    }));
    return [[`The cheapest first: ${placeOf(view, ranking)}.`, tableOf(rows)]];
  });
}
