// What a report says, and in what order, apart from how a format shows it.

import type { Series } from "../analyse/findings.js";
import { lineUpsOf } from "../analyse/line-up.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Trend } from "../analyse/trends.js";
import { answerOf, answersOnBoots } from "./answer.js";
import { bridgeTables } from "./bridges.js";
import { answerOnCheapest, cheapestTables } from "./cheapest.js";
import { decisionsIn, hasTenants, isDecision, piecesOfDecision } from "./decision.js";
import { explained } from "./explained.js";
import { answerOnIsolation, describeIsolation } from "./isolate-or-harden.js";
import { answersByLine, limitsOfAnswers } from "./lead.js";
import { mainChart } from "./main-chart.js";
import { sentences } from "./phrases.js";
import { type Piece, answer, list, paragraph, ranked, section, tables } from "./pieces.js";
import { publishedTables } from "./published.js";
import { piecesOnRepeating } from "./repeating.js";
import { chartsOfNetworks, chartsOfTrends } from "./result-charts.js";
import {
  bootTables,
  engineTables,
  machineTable,
  networkTables,
  warningsOfReport,
} from "./several-machines.js";
import { sectionsOfStudies } from "./studies.js";
import { subjectOfTrend } from "./titles.js";
import { describeEdition, shownTrends, trendTable } from "./trend-tables.js";
import type { View } from "./view.js";

export const reportTitle = "What Spectre mitigations cost";

/** With more series than this, the opening answers for them all at once. */
const mostAnswered = 4;

const method = [
  "An arm is the engine with one set of mitigations. The baseline is the arm with the study's mitigations off. The control is a second copy of it, so its figure shows the noise.",
  "A block is one pass over every test and arm, in random order and in fresh processes. Brackets are 95% intervals: Student's, on the mean log ratio over blocks. One that includes zero bounds a cost, and does not show that there is none.",
  "In paired scoring the arms take turns: on one CPU with warm code in a shell, and load by load in a browser. Official scoring runs the suite's own driver in one arm after another.",
  "The core is alone while its other hardware thread is idle, and shared while that is busy. A cost differs between the two, so spectax reads the state every 2 ms and gives a figure for each, with a jackknife interval. A summary is of the core alone where that is known.",
  "Before timing, each mitigation is observed to be on where it should be and off elsewhere. One that cannot be observed is marked unverified.",
  "CPUs are compared only within an edition: the same engine, flags, tests and way of timing. A bridge joins two versions of the patches, by measuring that their costs agree. A sitting is one run of the command, and once enough of them repeat a CPU, its interval also includes day-to-day variation.",
  "A cost is persistent if the interval of newest / oldest overhead lies between 0.5 and 2, falling if below, and rising if above. A figure holds for the CPU that gave it, and the load that it met.",
];

const terms =
  "Brackets are 95% intervals. The core is alone while its other hardware thread is idle. An edition is one version of the engine, the tests and the way of timing.";

const limitOfOneMachine =
  "One machine cannot show whether a cost persists on newer CPUs. For that, report this folder together with others, such as spectax's reports/reference.";

const hasMany = (view: View): boolean => view.leads.length > 0 || view.series.length > mostAnswered;

function answersForAll(view: View): Piece[] {
  const questions = {
    "What is cheapest?": hasMany(view) && answerOnCheapest(view),
    "Isolate or harden?": sentences([answerOnIsolation(view), describeIsolation(view)]),
  };
  return [
    ...answersByLine(view).map(([opening, text]) => answer(opening, text)),
    ...mainChart(view),
    ...Object.entries(questions).flatMap(([opening, text]) =>
      text ? answer(opening, ` ${text}`) : [],
    ),
  ];
}

/** The first screen: the answers, and what their words mean. */
function openingOf(view: View, answers: Piece[]): Piece[] {
  const limits =
    view.machines.size > 1
      ? ranked("answer", limitsOfAnswers(view).map(paragraph))
      : ranked("appendix", [paragraph(limitOfOneMachine)]);
  const [only, ...others] = view.series.flat();
  const alsoNamed =
    only && others.length === 0
      ? only.plan.arms.flatMap(({ on }) => on)
      : lineUpsOf(view).flatMap(({ mitigations }) => mitigations);
  return [
    ...ranked("answer", answers),
    ...ranked("detail", explained(view, answers, alsoNamed)),
    ...ranked("appendix", view.leads.length > 0 ? [paragraph(terms)] : []),
    ...limits,
  ];
}

function comparisonSections(view: View): Piece[] {
  const { leading, others, byTest } = shownTrends(view);
  const tableOf = (series: Trend[]): Piece[] => {
    const [first] = series as [Trend];
    const name = `generations ${lineNameOf(first)} ${subjectOfTrend(view, first)}`;
    return [...tables(name, [trendTable(view, series)]), paragraph(describeEdition(series))];
  };
  const withChart = (series: Trend[]): Piece[] => [
    ...tableOf(series),
    ...chartsOfTrends(view, series),
  ];
  const isFolded = hasMany(view);
  const cheapest = tables("cheapest", isFolded ? cheapestTables(view) : []);
  const decisions = decisionsIn(view).flatMap((results) => piecesOfDecision(view, results));
  const engines = tables("engines", engineTables(view));
  const networks = [...tables("networks", networkTables(view)), ...chartsOfNetworks(view)];
  const boots = [
    ...(view.leads.length > 0 ? answersOnBoots(view).map(paragraph) : []),
    ...tables("boots", bootTables(view)),
  ];
  const bridges = tables("bridges", bridgeTables(view));
  return [
    ...ranked(
      "trend",
      section("Does the cost go away on newer CPUs?", leading.flatMap(withChart), true),
    ),
    ...ranked("detail", section("Does it go away in single tests?", byTest.flatMap(tableOf), true)),
    ...section("Which mitigations are cheapest?", cheapest, true),
    ...ranked("comparison", [
      ...section("Where is isolating cheaper than hardening?", decisions, isFolded),
      ...section("Which engine's hardening adds the most time?", engines, true),
      ...section("Does a slower network hide the cost?", networks, isFolded),
      ...section("What do the kernel's own mitigations cost?", boots, isFolded),
    ]),
    ...section("What did other editions cost?", others.flatMap(withChart), true),
    ...section("Did changing the patches move the costs?", bridges, true),
    ...section("What has been published?", tables("published", publishedTables(view)), true),
  ];
}

/** A reader may open any folded section first, so each explains its own names. */
function withNamesExplained(view: View, piece: Piece): Piece {
  if (piece.kind !== "section" || view.series.flat().length === 1) return piece;
  return { ...piece, pieces: [...ranked("appendix", explained(view, [piece])), ...piece.pieces] };
}

export function outlineOf(view: View): Piece[] {
  const forAll = answersForAll(view);
  const isOfTenants = (series: Series): boolean =>
    series.every((result) => isDecision(result) && hasTenants(result));
  const answered =
    hasMany(view) && forAll.length > 0 ? [] : view.series.filter((each) => !isOfTenants(each));
  const own = answered.flatMap((series) => answerOf(view, series) ?? []);
  const boots = view.leads.length > 0 ? [] : answersOnBoots(view);
  const sections = [...comparisonSections(view), ...sectionsOfStudies(view, answered)];
  return [
    ...openingOf(view, [...forAll, ...[...own, ...boots].map(paragraph)]),
    ...ranked("answer", section("Warnings", list(warningsOfReport(view)))),
    ...sections.map((each) => withNamesExplained(view, each)),
    ...ranked("appendix", [
      ...section(
        "Which machines were measured?",
        [{ kind: "table", rows: machineTable(view) }],
        true,
      ),
      ...section("How was it measured?", list(method), true),
    ]),
    ...ranked("detail", section("To repeat it", piecesOnRepeating(view), true)),
  ];
}
