// What a report says, and in what order, apart from how a format shows it.

import { groups } from "d3-array";
import type { Series } from "../analyse/findings.js";
import type { Result } from "../analyse/results.js";
import { commandLine } from "../support/commands.js";
import { type Table } from "../support/text.js";
import {
  type Captioned,
  bootTables,
  machineTable,
  publishedTables,
  seriesTable,
  trendTables,
  warningsAcross,
} from "./across.js";
import { answersOf } from "./answer.js";
import { type Figure, figuresAcross, figuresOfResult, figuresOfSeries } from "./figures.js";
import { labelOf, remarksOn } from "./phrases.js";
import { detailsOf, summaryTable } from "./tables.js";
import { marked, marksOf, placeOf, plainSubjectOf, titleOf } from "./titles.js";
import { type View, machineOf } from "./view.js";

export type Piece =
  | { kind: "section"; heading: string; pieces: Piece[]; isFolded?: boolean }
  | { kind: "paragraph"; text: string }
  | { kind: "list"; items: string[] }
  | { kind: "table"; rows: Table }
  | { kind: "code"; listings: { title?: string; lines: string[] }[] }
  | { kind: "figure"; figure: Figure };

export const reportTitle = "What Spectre mitigations cost";

/** Beyond this many, each machine has its tables but no figures of its own. */
const mostDrawnMachines = 12;

const method = [
  "The baseline has the study's mitigations off. The control is a second copy of it, so its figure is the noise floor.",
  "A block is one pass over every test and arm, in random order and in fresh processes. Intervals are Student's, at 95%, on the mean log ratio over blocks. One that includes zero bounds a cost, and does not show that there is none.",
  "In paired scoring the arms take turns: on one CPU with warm code in a shell, and load by load in a browser. Official scoring runs the suite's own driver in one arm after another.",
  "Before timing, each mitigation is observed to be on where it should be and off elsewhere. One that cannot be observed is marked unverified.",
  "Ratios are formed within one machine. A figure holds for the CPU that gave it, and the load that it met.",
];

const paragraph = (text: string): Piece => ({ kind: "paragraph", text });
const list = (items: string[]): Piece => ({ kind: "list", items });
const drawn = (figure: Figure): Piece => ({ kind: "figure", figure });
const captioned = ([caption, rows]: Captioned): Piece[] => [
  paragraph(caption),
  { kind: "table", rows },
];

function section(heading: string, pieces: Piece[], isFolded = false): Piece[] {
  return pieces.length > 0 ? [{ kind: "section", heading, pieces, isFolded }] : [];
}

function excerptsOf({ proofs }: Result): Piece[] {
  return proofs.flatMap(({ mitigation, excerpt }): Piece[] => {
    if (!excerpt) return [];
    const listings = (["off", "on"] as const).map((side) => {
      return { title: `${mitigation} ${side}`, lines: excerpt[side] };
    });
    return [{ kind: "code", listings }];
  });
}

function piecesOfResult(view: View, result: Result, hasFigures: boolean): Piece[] {
  const remarks = remarksOn(result, view.unit).flatMap(([heading, items]) =>
    heading === "Proofs"
      ? section(heading, [list(items), ...excerptsOf(result)], true)
      : section(heading, [list(items)]),
  );
  return [
    paragraph(`${titleOf(view, result)}. ${labelOf(machineOf(view, result))}.`),
    { kind: "table", rows: summaryTable(result, view.unit) },
    ...(hasFigures ? figuresOfResult(view, result).map(drawn) : []),
    ...section("More tables", detailsOf(result, view.unit).flatMap(captioned), true),
    ...remarks,
  ];
}

function sectionOfSeries(view: View, series: Series): Piece[] {
  const [first] = series;
  const hasFigures = series.length <= mostDrawnMachines;
  const byMachine = series.flatMap((result) => {
    const troubles =
      result.failures.length > 0
        ? " (some runs failed)"
        : result.warnings.length > 0
          ? " (with warnings)"
          : "";
    const pieces = piecesOfResult(view, result, hasFigures);
    return series.length > 1
      ? section(placeOf(view, result, series) + troubles, pieces, true)
      : pieces;
  });
  const { plan } = first;
  const marks = marksOf(view, first).filter((mark) => mark !== plan.study);
  return section(marked(`${plan.study}: ${plainSubjectOf(plan)}`, marks), [
    ...figuresOfSeries(view, series).map(drawn),
    ...(series.length > 1 ? captioned(seriesTable(view, series)) : []),
    ...byMachine,
  ]);
}

export function outlineOf(view: View): Piece[] {
  const answers = answersOf(view);
  const warnings = warningsAcross(view);
  const commands = groups(
    view.series.flat().filter((result) => result.arguments),
    (result) => commandLine(["spectax", ...(result.arguments ?? [])]),
  ).map(([line]) => line);
  return [
    ...(answers.length > 2 ? [list(answers)] : answers.map(paragraph)),
    ...section("Warnings", warnings.length > 0 ? [list(warnings)] : []),
    ...section("Across generations", [
      ...figuresAcross(view).map(drawn),
      ...[...trendTables(view), ...publishedTables(view)].flatMap(captioned),
    ]),
    ...section("Across boots", bootTables(view).flatMap(captioned)),
    ...view.series.flatMap((series) => sectionOfSeries(view, series)),
    ...section("Machines", [{ kind: "table", rows: machineTable(view) }]),
    ...section("Method", [list(method)]),
    ...section(
      "To repeat it",
      commands.length > 0 ? [{ kind: "code", listings: [{ lines: commands }] }] : [],
    ),
  ];
}
