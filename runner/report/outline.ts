// What a report says, and in what order, apart from how a format shows it.

import { groups } from "d3-array";
import type { Series } from "../analyse/findings.js";
import type { Result } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { workloadOf } from "../analyse/workload.js";
import { hasSeveralMetrics } from "../study/plan.js";
import { commandLine } from "../system/text.js";
import { answerOf, answersOnBoots } from "./answer.js";
import { bridgeTables } from "./bridges.js";
import { coreTables, describeSummary } from "./core.js";
import { decisionsIn, isDecision, piecesOfDecision } from "./decision.js";
import { answersByLine, limitsOfAnswers } from "./lead.js";
import { mainChart } from "./main-chart.js";
import { labelOf, remarksOn } from "./phrases.js";
import { type Chart, type Piece, list, paragraph, ranked, section, table } from "./pieces.js";
import { publishedTables } from "./published.js";
import {
  chartsOfNetworks,
  chartsOfResult,
  chartsOfSeries,
  chartsOfTrends,
} from "./result-charts.js";
import {
  bootTables,
  engineTables,
  machineTable,
  networkTables,
  seriesTable,
  warningsOfReport,
} from "./several-machines.js";
import {
  choiceTables,
  detailsOf,
  footprintTables,
  levelsBesideRatios,
  pageTables,
  summaryTable,
} from "./tables.js";
import { placeOf, plainSubjectOf, qualifiersOf, titleOf, withQualifiers } from "./titles.js";
import { shownTrends, trendTable } from "./trend-tables.js";
import { type View, machineOf } from "./view.js";

export const reportTitle = "What Spectre mitigations cost";

/** Beyond this many, a page has each machine's tables but not its charts. */
const mostDrawnMachines = 12;

const method = [
  "The baseline has the study's mitigations off, but for any that are held on. The control is a second copy of it, so its figure is the noise floor.",
  "A block is one pass over every test and arm, in random order and in fresh processes. Intervals are Student's, at 95%, on the mean log ratio over blocks. One that includes zero bounds a cost, and does not show that there is none.",
  "In paired scoring the arms take turns: on one CPU with warm code in a shell, and load by load in a browser. Official scoring runs the suite's own driver in one arm after another.",
  "A cost depends on whether the core's other hardware thread is busy. In lockstep a probe reads that every 2 ms, and each state has its own figure, with a jackknife interval over blocks. A summary is of the core alone where that is known. A trend's interval also covers another day, once enough sittings repeat a CPU.",
  "Before timing, each mitigation is observed to be on where it should be and off elsewhere. One that cannot be observed is marked unverified.",
  "A trend joins the machines of one edition: the same recipe or version of the engine, flags, tests and way of timing. A bridge can join two recipes, by measuring that their costs agree. A cost is persistent if the interval of newest / oldest overhead lies between 0.5 and 2, falling if below, and rising if above.",
  "Ratios are formed within one machine. A figure holds for the CPU that gave it, and the load that it met.",
];

const limitOfOneMachine =
  "One machine cannot show whether a cost persists on newer CPUs. For that, report this folder together with others, such as spectax's reports/reference.";

function excerptsOf({ proofs }: Result): Piece[] {
  return proofs.flatMap(({ mitigation, excerpt }): Piece[] => {
    if (!excerpt) return [];
    const listings = (["off", "on"] as const).map((side) => {
      return { title: `${mitigation} ${side}`, lines: excerpt[side] };
    });
    return [{ kind: "code", listings }];
  });
}

function piecesOfResult(view: View, result: Result, charts: Piece[]): Piece[] {
  const { unit } = view;
  const title = `${titleOf(view, result)}. ${labelOf(machineOf(view, result))}. ${describeSummary(result)}`;
  const remarks = Object.entries(remarksOn(result, unit)).flatMap(([heading, items]) =>
    heading === "Proofs"
      ? section(heading, [...list(items), ...excerptsOf(result)], true)
      : section(heading, list(items)),
  );
  return [
    ...ranked("summary", [table([title.trim(), summaryTable(result, unit)])]),
    ...[pageTables, choiceTables, coreTables].flatMap((tables) => tables(result, unit).map(table)),
    ...ranked("detail", [...levelsBesideRatios(result, unit).map(table), ...charts]),
    ...footprintTables(result).map(table),
    ...ranked("detail", [
      ...section("More tables", detailsOf(result, unit).map(table), true),
      ...remarks,
    ]),
  ];
}

const answersTo = (view: View, all: Series[]): Piece[] =>
  all.flatMap((series) => answerOf(view, series) ?? []).map(paragraph);

function sectionOfSeries(view: View, series: Series, isFolded: boolean): Piece[] {
  const [{ plan }] = series;
  const qualifiers = qualifiersOf(view, series[0]).filter((qualifier) => qualifier !== plan.study);
  const subject = [plan.study, plan.engine.name, workloadOf(plan), ...qualifiers];
  const named = (words: string[], charts: Chart[], isSpare = false): Piece[] =>
    charts.map((chart) => ({ ...chart, name: [...words, chart.name].join(" "), isSpare }));
  const areSpare = series.length > mostDrawnMachines;
  const byMachine = series.flatMap((result) => {
    const place = series.length > 1 ? [placeOf(view, result, series)] : [];
    const charts = named([...subject, ...place], chartsOfResult(view, result), areSpare);
    const pieces = piecesOfResult(view, result, charts);
    if (series.length === 1) return pieces;
    const warned = result.warnings.length > 0 ? " (with warnings)" : "";
    const troubles = result.failures.length > 0 ? " (some runs failed)" : warned;
    // The table by machine has its summary, unless that is of more than the time.
    const rank = hasSeveralMetrics(plan) ? "usual" : "detail";
    return ranked(rank, section(place.join() + troubles, pieces, true));
  });
  const pieces = [
    ...ranked("summary", isFolded ? answersTo(view, [series]) : []),
    ...named(subject, chartsOfSeries(view, series)),
    ...ranked("comparison", series.length > 1 ? [table(seriesTable(view, series))] : []),
    ...byMachine,
  ];
  const heading = withQualifiers(`${plan.study}: ${plainSubjectOf(plan)}`, qualifiers);
  return section(heading, pieces, isFolded);
}

/** In a report of many studies, one browser's page loads of one study fold into one section. */
function sectionsOfSeries(view: View, isFolded: boolean): Piece[] {
  const headingOf = ([{ plan, traffic }]: Series): string | undefined =>
    isFolded && traffic.length > 0 ? `${plan.study}: page loads on ${plan.engine.name}` : undefined;
  return groups(view.series, (series, n) => headingOf(series) ?? n).flatMap(([heading, own]) => {
    const sections = own.flatMap((series) => sectionOfSeries(view, series, isFolded));
    return typeof heading === "string" && own.length > 1
      ? section(heading, sections, true)
      : sections;
  });
}

const decisions = (view: View): Piece[] =>
  decisionsIn(view).flatMap((results) => piecesOfDecision(view, results));

/** The first screen: for several machines, a sentence for each maker and one chart. */
function openingOf(view: View): Piece[] {
  const undecided = view.series.filter((series) => !series.every(isDecision));
  const answers =
    view.leads.length > 0
      ? answersByLine(view).map(([opening, text]): Piece => ({ kind: "paragraph", opening, text }))
      : [...answersTo(view, undecided), ...answersOnBoots(view).map(paragraph), ...decisions(view)];
  const limits =
    view.machines.size > 1
      ? ranked("answer", limitsOfAnswers(view).map(paragraph))
      : ranked("appendix", [paragraph(limitOfOneMachine)]);
  return [...ranked("answer", answers), ...limits, ...mainChart(view)];
}

function comparisonSections(view: View): Piece[] {
  const { leading, others, byTest } = shownTrends(view);
  const tableOf = (series: Trend[]): Piece => table(trendTable(view, series));
  const withChart = (series: Trend[]): Piece[] => [
    tableOf(series),
    ...chartsOfTrends(view, series),
  ];
  const networks = [...networkTables(view).map(table), ...chartsOfNetworks(view)];
  const boots = [
    ...(view.leads.length > 0 ? answersOnBoots(view).map(paragraph) : []),
    ...bootTables(view).map(table),
  ];
  return [
    ...ranked("trend", section("Across generations", leading.flatMap(withChart), true)),
    ...ranked("detail", section("Across generations, by test", byTest.map(tableOf), true)),
    ...ranked("comparison", [
      ...section("Isolate or harden?", view.leads.length > 0 ? decisions(view) : [], true),
      ...section("Other editions", others.flatMap(withChart), true),
      ...section("Bridges between editions", bridgeTables(view).map(table), true),
      ...section("Across engines", engineTables(view).map(table), true),
      ...section("Across networks", networks, view.machines.size > 1),
      ...section("Published figures", publishedTables(view).map(table), true),
      ...section("Across boots", boots, view.machines.size > 1),
    ]),
  ];
}

export function outlineOf(view: View): Piece[] {
  const results = view.series.flat();
  const commands = results.flatMap((each) =>
    each.arguments ? commandLine(["spectax", ...each.arguments]) : [],
  );
  const repeating: Piece[] = [{ kind: "code", listings: [{ lines: [...new Set(commands)] }] }];
  return [
    ...openingOf(view),
    ...ranked("answer", section("Warnings", list(warningsOfReport(view)))),
    // Folded sections are their own list.
    ...(results.length > 1 && view.leads.length === 0 ? [{ kind: "contents" } as const] : []),
    ...comparisonSections(view),
    ...sectionsOfSeries(view, view.leads.length > 0),
    ...ranked("appendix", [
      ...section("Machines", [{ kind: "table", rows: machineTable(view) }], true),
      ...section("Method", list(method), true),
      ...section("To repeat it", commands.length > 0 ? repeating : [], true),
    ]),
  ];
}
