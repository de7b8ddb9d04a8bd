// The census's passages on the default study, across CPUs and sittings.

import { groups, sort } from "d3-array";
import { type GenerationCost, costOn, generationsIn, judged } from "../../analyse/generations.js";
import { lineNameOf } from "../../analyse/microarchitecture.js";
import { sittingsOf } from "../../analyse/results.js";
import type { Trend } from "../../analyse/trends.js";
import { cellInState, shareOf } from "../../report/core.js";
import { answersByLine, limitsOfAnswers, withYear } from "../../report/lead.js";
import {
  addedTimeOf,
  describeDays,
  figureOf,
  nameOf,
  overheadOf,
  wholeSuite,
  withCore,
  withInterval,
} from "../../report/phrases.js";
import { twoPlaces, verdictOf } from "../../report/trend-tables.js";
import type { View } from "../../report/view.js";
import { coreStates } from "../../system/core-states.js";
import { type Table, listOf, percent } from "../../system/text.js";
import {
  type Passage,
  areEnginesThree,
  cpuOf,
  currentLadders,
  inOrder,
  mainHeadline,
} from "./sources.js";

const engineTotal = "Hardening: those three";

/** The ladder's steps, and the one total that a host without SSBD has too. */
function rowNameOf(trend: Trend): string | undefined {
  if (trend.kind === "step") return nameOf(trend);
  return areEnginesThree(trend.with) ? engineTotal : undefined;
}

const ofLadder = (trends: Trend[]): Trend[] =>
  sort(
    trends.filter((trend) => trend.studies.includes("default") && rowNameOf(trend)),
    (trend) => trend.with.length,
    ({ kind }) => kind === "total",
  );

/** Only figures of one state are set against each other. */
function tableOf(trends: Trend[]): Table {
  const cpus = generationsIn(trends);
  const ifCompared = (cells: string[]): string[] =>
    trends.some(({ state, ratio }) => state && ratio) ? cells : [];
  const rows = groups(trends, rowNameOf).map(([name = "", own]) => {
    const [trend] = own as [Trend];
    const cells = cpus.map((cpu) => {
      const [cost] = own.flatMap((each) => costOn(each, cpu) ?? []);
      return cost ? `${figureOf(cost)}, ${addedTimeOf(cost)}` : "n/a";
    });
    const ratio = trend.ratio ? withInterval(trend.ratio, twoPlaces) : "n/a";
    return [name, ...cells, ...ifCompared([ratio, verdictOf(trend)])];
  });
  return [
    [
      "Overhead, and time added",
      ...cpus.map(withYear),
      ...ifCompared(["Newest / oldest", "Verdict"]),
    ],
    ...rows,
  ];
}

/** The oldest and the newest CPU of the main verdict. */
function endsOf(view: View): [GenerationCost, GenerationCost] {
  const known = judged(mainHeadline(view).lead.generations);
  return [known[0], known.at(-1)] as [GenerationCost, GenerationCost];
}

/** For a reader who knows none of our names yet. */
export function answer(view: View): Passage {
  const [conclusion = ""] = answersByLine(view)[0] ?? [];
  const costs = endsOf(view).map((each) => `${overheadOf(each)} longer on ${withYear(each)}`);
  return [
    `**${conclusion.replace(/:$/, ".")}** With V8 hardened, the Octane benchmark takes ${listOf(costs)}.`,
  ];
}

export function quote(view: View): Passage {
  const [, newest] = endsOf(view);
  const { lead } = mainHeadline(view);
  const interval = [newest.low, newest.high].map((end) => percent(end ?? NaN)).join(" to ");
  return [
    `> On a virtual machine with an ${lineNameOf(lead)} ${withYear(newest)} CPU, the mitigations ${listOf(lead.with)} together make V8 ${lead.edition.engine.version} take ${overheadOf(newest)} longer on Octane (95% interval ${interval}). That is for warmed-up code on one thread, while the core's other hardware thread is ${lead.state === "shared" ? "busy" : "idle"}.`,
  ];
}

/** A caption and a table for each edition and state. The first is the headline's. */
function laddersIn(view: View): Passage[] {
  const { topic } = mainHeadline(view).lead;
  // A figure over all turns is of whatever mix of states it met, so it yields to the states' own.
  const ladders = ofLadder(view.trends).filter(
    (trend) => trend.topic === topic && !trend.byCore?.alone && !trend.byCore?.shared,
  );
  const keyOf = (trend: Trend): string =>
    `${trend.edition.name} ${trend.state && `${trend.state} ${lineNameOf(trend)}`}`;
  const series = sort(
    groups(ladders, keyOf),
    ([, [first]]) => !first?.isTodays,
    ([key]) => key,
  );
  return series.map(([, own]) => {
    const { edition, isTodays, state, generations } = own[0] as Trend;
    const turns = state ? withCore(state) : "with the core in an unknown state";
    const which = isTodays ? "These are" : `These are of an older edition, ${edition.name},`;
    const caption = `${which} ${turns}. ${describeDays(generations[0]?.coversAnotherDay ?? false)}`;
    const older = isTodays ? own.filter((trend) => !trend.isTodays).map(nameOf) : [];
    const unbridged = `The row ${listOf(older)} is of edition ${edition.name} only, and not of the later patches.`;
    return [caption, tableOf(own), ...(older.length > 0 ? [unbridged] : [])];
  });
}

export const generations = (view: View): Passage =>
  (laddersIn(view)[0] ?? []).toSpliced(2, 0, ...limitsOfAnswers(view));

export const otherGenerations = (view: View): Passage => laddersIn(view).slice(1).flat();

export function sittings(view: View): Passage {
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
      effect.with.includes("ssbd") ? "With SSBD" : "Without SSBD",
      ...coreStates.map((state) => cellInState("overhead", effect, state)),
      figureOf(effect),
    ]);
  });
  const costs = ["Cost", "Core alone", "Core shared", "All turns"];
  const table = [["CPU", "Began (UTC)", "Shared", ...costs], ...rows];
  return [`Edition ${mainHeadline(view).lead.edition.name}.`, table];
}
