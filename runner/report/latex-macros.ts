// The headline numbers by name, so that a paper's text follows its records.

import type { Series } from "../analyse/findings.js";
import { headlinesOf } from "../analyse/headline.js";
import { judged } from "../analyse/generations.js";
import { isWithin } from "../analyse/line-up.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Result } from "../analyse/results.js";
import type { Estimate } from "../analyse/statistics.js";
import { slugOf, unusedName } from "../system/names.js";
import { formatMilliseconds, percent } from "../system/text.js";
import { headlineOf, measured } from "./answer.js";
import { withoutUnlikeRatio } from "./lead.js";
import { type Named, caveatOf, markOf } from "./phrases.js";
import { partNameOf, placeOf } from "./titles.js";
import { twoPlaces } from "./trend-tables.js";
import { type View, inUnit } from "./view.js";

type Macro = [words: string, text: string];

const digits = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];

const slugged = (words: string): string =>
  `spectax-${words.split(" ").filter(Boolean).map(slugOf).join("-")}`;

/** TeX allows no other sign in a name. */
const inLetters = (slug: string): string =>
  slug
    .replace(/-(.)/g, (_, first: string) => first.toUpperCase())
    .replace(/\d/g, (digit) => digits[Number(digit)] ?? "");

function wordsFor({ kind, mitigation, with: on, without }: Named, isRunning = false): string {
  if (kind === "total" && isRunning) return `total to ${on.at(-1)}`;
  return isWithin(without, on) ? mitigation : `${mitigation} dependency`;
}

function withEnds(
  words: string,
  figures: (number | null)[],
  format: (figure: number) => string,
  mark = "",
): Macro[] {
  const [value = "", low = "", high = ""] = figures.map((each) =>
    each === null ? "n/a" : format(each),
  );
  return [
    [words, value + mark],
    [`${words} low`, low + mark],
    [`${words} high`, high + mark],
  ];
}

function macrosOf(view: View, words: string, estimate: Estimate & Pick<Named, "proof">): Macro[] {
  const { overhead, low, high } = inUnit(view.unit, estimate);
  return withEnds(
    words,
    [overhead, low, high],
    percent,
    caveatOf(estimate) + markOf(estimate as object),
  );
}

function ofGenerations(view: View): Macro[] {
  return headlinesOf(view.trends).flatMap(({ trends, lead }, n) => {
    const newest = judged(lead.generations).at(-1) ?? lead.generations.at(-1);
    const headline = n === 0 && newest ? macrosOf(view, "headline", { ...lead, ...newest }) : [];
    const others = trends.map(withoutUnlikeRatio).flatMap((trend): Macro[] => {
      const { kind, mitigation, without, ratio } = trend;
      const isAlsoOnTop = trends.some(
        (each) => each.mitigation === mitigation && each.without.length > 0,
      );
      const isBySelf = kind === "step" && without.length === 0 && isAlsoOnTop;
      const name = wordsFor(trend, true) + (isBySelf ? " by itself" : "");
      const onEach = trend.generations.flatMap((each): Macro[] => [
        ...macrosOf(view, `${name} ${each.microarchitecture}`, { ...trend, ...each }),
        [
          `${name} ${each.microarchitecture} added`,
          each.addedMs === null ? "n/a" : formatMilliseconds(each.addedMs),
        ],
      ]);
      const words = `${name} ${lineNameOf(trend)} ratio`;
      return [
        ...onEach,
        ...(ratio ? withEnds(words, [ratio.value, ratio.low, ratio.high], twoPlaces) : []),
      ];
    });
    return [...headline, ...others];
  });
}

/** The first result has the plain names. */
function ofResult(view: View, series: Series, result: Result): Macro[] {
  const isFirst = result === view.series[0]?.[0];
  const place = [
    view.series.length > 1 && !isFirst ? partNameOf(view, result) : "",
    series.length > 1 && !isFirst ? placeOf(view, result, series) : "",
  ].join(" ");
  const headline = headlineOf([result]);
  const effects = result.plan.metrics.flatMap(({ name }) => measured(result, name));
  const totals = measured({ ...result, effects: [...result.runningTotals, ...result.effects] });
  return [
    ...(headline ? macrosOf(view, `headline ${place}`, headline) : []),
    ...effects
      .filter(({ kind }) => kind !== "interaction")
      .flatMap((effect) => {
        const metric = effect.metric === "time" ? "" : effect.metric;
        return macrosOf(view, `${wordsFor(effect)} ${metric} ${place}`, effect);
      }),
    ...totals
      .filter(({ kind }) => kind === "total")
      .flatMap((total) => macrosOf(view, `${wordsFor(total, true)} ${place}`, total)),
  ];
}

/** Their texts, by their names. */
export function macrosIn(view: View): Map<string, string> {
  const all =
    view.leads.length > 0
      ? ofGenerations(view)
      : view.series.flatMap((series) => series.flatMap((each) => ofResult(view, series, each)));
  const macros = new Map<string, string>();
  for (const [words, text] of all)
    macros.set(inLetters(unusedName(slugged(words), (each) => macros.has(inLetters(each)))), text);
  return macros;
}
