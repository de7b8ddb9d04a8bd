// The passages of the manual that are made from the reference records. Each stands between
// `<!-- census: NAME -->` and `<!-- /census -->`.

import { groups, sort } from "d3-array";
import type { Effect } from "../analyse/effects.js";
import { headlinesOf } from "../analyse/headline.js";
import { cpuNameOf } from "../analyse/machines.js";
import { type Result, sittingsOf } from "../analyse/results.js";
import { bySeries } from "../analyse/trends.js";
import { traitsOfEngine } from "../engines/index.js";
import { answersByLine, limitsOfAnswers } from "../report/answer.js";
import { cellInState, shareOf } from "../report/core.js";
import { markdownTable } from "../report/markdown.js";
import { figureOf, wholeSuite } from "../report/phrases.js";
import { trendTable } from "../report/trend-tables.js";
import { type View, machineOf } from "../report/view.js";
import { findStudy } from "../study/study-file.js";
import { coreStates } from "../system/core-states.js";
import { lookUp } from "../system/names.js";
import { commandLine, percent } from "../system/text.js";
import { choices, networks, thesis } from "./census-browsers.js";

const cpuOf = (view: View, result: Result): string => cpuNameOf(machineOf(view, result));

const inOrder = (view: View, results: Result[]): Result[] =>
  sort(
    results,
    ({ host }) => [...view.machines.keys()].indexOf(host.id),
    ({ started }) => started,
  );

function answer(view: View): string {
  const sentences = answersByLine(view).map(([conclusion, rest]) => `**${conclusion}**${rest}`);
  return [...sentences, ...limitsOfAnswers(view)].join("\n\n");
}

function generations(view: View): string {
  const headlines = headlinesOf(view.trends).filter(({ isOfMainWorkload }) => isOfMainWorkload);
  const tables = headlines.flatMap(({ lead }) => {
    const own = view.trends.filter(
      ({ subject, edition, state }) =>
        subject === lead.subject &&
        edition.name === lead.edition.name &&
        (state === null) === (lead.state === null),
    );
    return bySeries(own).map((series) => trendTable(view, series));
  });
  return tables.map(([caption, table]) => `${caption}\n\n${markdownTable(table)}`).join("\n\n");
}

/** Those of the default study in the edition that was measured last. */
function sittings(view: View): string {
  const [usual] = findStudy("default", {}).parts;
  const all = view.series
    .flat()
    .filter(
      ({ plan }) =>
        plan.study === usual?.study &&
        plan.suite === usual.suite &&
        plan.engine.name === usual.engine,
    );
  const [newest] = sort(all.flatMap(sittingsOf), ({ started }) => started).slice(-1);
  const own = all.filter(({ edition }) => edition === newest?.edition).flatMap(sittingsOf);
  const rows = inOrder(view, own).flatMap((result) => {
    const totals = [...result.runningTotals, ...wholeSuite(result)].filter(
      ({ kind, test, with: on }) => kind === "total" && test === null && on.length > 2,
    );
    const share = shareOf(result, "shared");
    const place = [
      cpuOf(view, result),
      result.started.slice(0, 16).replace("T", " "),
      share === null ? "n/a" : percent(share),
    ];
    return totals.map((effect: Effect, n) => [
      ...place.map((cell) => (n === 0 ? cell : "")),
      effect.with.includes("ssbd") ? "With SSBD" : "The engine's three",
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
  return `Edition ${newest?.edition}.\n\n${markdownTable([heading, ...rows])}`;
}

function records(view: View): string {
  const commandOf = (result: Result): string =>
    commandLine(result.arguments ?? ["run", result.plan.study]);
  const keyOf = (result: Result): string =>
    JSON.stringify([
      result.host.id,
      commandOf(result),
      !traitsOfEngine(result.plan.engine.name).isKnownByVersion && result.edition,
    ]);
  const rows = groups(inOrder(view, view.series.flat()), keyOf).map(([, own]) => {
    const [first] = own as [Result];
    const editions = [...new Set(own.map(({ edition }) => edition))];
    return [cpuOf(view, first), commandOf(first), String(first.blocks), editions.join(", ")];
  });
  return markdownTable([["CPU", "Command, after spectax", "Blocks", "Editions"], ...rows]);
}

const passages = { answer, generations, sittings, records, networks, choices, thesis };

export const withTablesRemade = (page: string, view: View): string =>
  page.replace(
    /(?<=^<!-- census: (\w+) -->\n)[^]*?(?=^<!-- \/census -->)/gm,
    (_, name: string) => `\n${lookUp("passage of the census", name, passages)(view)}\n\n`,
  );
