// A report's sections on each study: its tables, charts and remarks, on each machine.

import { groups } from "d3-array";
import type { Series } from "../analyse/findings.js";
import type { Result } from "../analyse/results.js";
import { scriptOf, workloadOf } from "../analyse/workload.js";
import { type Plan, hasSeveralMetrics } from "../study/plan.js";
import { listOf } from "../system/text.js";
import { answerOf } from "./answer.js";
import { coreTables, describeSummary } from "./core.js";
import { labelOf, remarksOn } from "./phrases.js";
import {
  type Captioned,
  type Chart,
  type Piece,
  list,
  paragraph,
  ranked,
  section,
  tables,
} from "./pieces.js";
import { chartsOfResult, chartsOfSeries } from "./result-charts.js";
import { seriesTable } from "./several-machines.js";
import {
  choiceTables,
  detailsOf,
  footprintTables,
  levelsBesideRatios,
  pageTables,
  summaryTable,
} from "./tables.js";
import {
  placeOf,
  plainSubjectOf,
  qualifiersOf,
  subjectOf,
  titleOf,
  withQualifiers,
} from "./titles.js";
import { type View, machineOf } from "./view.js";

/** Beyond this many, a page has each machine's tables but not its charts. */
const mostDrawnMachines = 12;
const mostInHeading = 4;

function excerptsOf({ proofs }: Result): Piece[] {
  return proofs.flatMap(({ mitigation, excerpt }): Piece[] => {
    if (!excerpt) return [];
    const listings = (["off", "on"] as const).map((side) => {
      return { title: `${mitigation} ${side}`, lines: excerpt[side] };
    });
    return [{ kind: "code", listings }];
  });
}

function piecesOfResult(view: View, result: Result, place: string, charts: Piece[]): Piece[] {
  const { unit } = view;
  const title = `${titleOf(view, result)}. ${labelOf(machineOf(view, result))}. ${describeSummary(result)}`;
  const where = `${subjectOf(view, result)}, on ${place}`;
  const [name, subject] = [view.series.flat().length > 1 ? where : "", `In ${where}.`];
  const summary: Captioned = [title.trim(), summaryTable(result, unit)];
  const remarks = Object.entries(remarksOn(result, unit)).flatMap(([heading, items]) =>
    heading === "Proofs"
      ? section(heading, [...list(items), ...excerptsOf(result)], true)
      : section(heading, list(items)),
  );
  return [
    ...ranked("summary", tables(`summary ${name}`, [summary], "What each mitigation costs:")),
    ...tables(`pages ${name}`, pageTables(result, unit), subject),
    ...tables(`choice ${name}`, choiceTables(result), subject),
    ...tables(`core ${name}`, coreTables(result, unit), subject),
    ...ranked("detail", [...tables("levels", levelsBesideRatios(result, unit)), ...charts]),
    ...tables(`memory ${name}`, footprintTables(result), subject),
    ...ranked("detail", [
      ...section("More tables", tables("details", detailsOf(result, unit)), true),
      ...remarks,
    ]),
  ];
}

function questionOf(plan: Plan): string {
  const steps = plan.comparisons.filter(({ kind }) => kind === "step");
  const names = [...new Set(steps.map(({ mitigation }) => mitigation))];
  if (names.length === 0) return `How long does ${plainSubjectOf(plan)} take?`;
  const what = names.length > mostInHeading ? `${names.length} mitigations` : listOf(names);
  return `What ${names.length > 1 ? "do" : "does"} ${what} cost in ${plainSubjectOf(plan)}?`;
}

function sectionOfSeries(view: View, series: Series, isAnswered: boolean): Piece[] {
  const [{ plan }] = series;
  const qualifiers = qualifiersOf(view, series[0]);
  const subject = [plan.study, plan.engine.name, workloadOf(plan)].concat(
    qualifiers.filter((qualifier) => qualifier !== plan.study),
  );
  const named = (words: string[], charts: Chart[], isSpare = false): Piece[] =>
    charts.map((chart) => ({ ...chart, name: [...words, chart.name].join(" "), isSpare }));
  const areSpare = series.length > mostDrawnMachines;
  const byMachine = series.flatMap((result) => {
    const place = placeOf(view, result, series);
    const words = series.length > 1 ? [...subject, place] : subject;
    const charts = named(words, chartsOfResult(view, result), areSpare);
    const pieces = piecesOfResult(view, result, place, charts);
    if (series.length === 1) return pieces;
    const warned = result.warnings.length > 0 ? " (with warnings)" : "";
    const troubles = result.failures.length > 0 ? " (some runs failed)" : warned;
    // The table by machine has its summary, unless that is of more than the time.
    const rank = hasSeveralMetrics(plan) ? "usual" : "detail";
    return ranked(rank, section(place + troubles, pieces, true));
  });
  const answers = (!isAnswered && answerOf(view, series)) || [];
  const machines = series.length > 1 ? [seriesTable(view, series)] : [];
  const pieces = [
    ...ranked("summary", [answers].flat().map(paragraph)),
    ...named(subject, chartsOfSeries(view, series)),
    ...ranked("comparison", tables(`machines ${subjectOf(view, series[0])}`, machines)),
    ...byMachine,
  ];
  const heading = withQualifiers(questionOf(plan), qualifiers);
  return section(heading, pieces, view.series.flat().length > 1);
}

/** Among many, the studies of one workload and engine fold into one section. */
export function sectionsOfStudies(view: View, answered: Series[]): Piece[] {
  const workOf = ([{ plan }]: Series): string => {
    const work = plan.traits.isUsersOwn ? scriptOf(plan) : plan.suite;
    return plan.traits.isProgram ? work : `${work} on ${plan.engine.name}`;
  };
  const byWork = groups(view.series, workOf);
  return byWork.flatMap(([work, own]) => {
    const sections = own.flatMap((each) => sectionOfSeries(view, each, answered.includes(each)));
    return own.length > 1 && byWork.length > 1
      ? section(`What do mitigations cost in ${work}?`, sections, true)
      : sections;
  });
}
