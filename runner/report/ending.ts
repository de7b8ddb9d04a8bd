// The one screen that ends a run: the answer, one table, and whatever is wrong with its figures.

import { groups, sort } from "d3-array";
import type { Result } from "../analyse/results.js";
import { listOf } from "../system/text.js";
import { answerOf, answersOnBoots, headlineOf } from "./answer.js";
import { type Decision, decisionTable, decisionsIn, describeColumns } from "./decision.js";
import { fittingTable } from "./ending-table.js";
import { answerOnIsolation, describeIsolation } from "./isolate-or-harden.js";
import { answersByLine } from "./lead.js";
import { describeStandIns, describeSurprises } from "./notes.js";
import { describeFailures, describePrinted, describeProof } from "./phrases.js";
import { type Piece, list, paragraph, section } from "./pieces.js";
import { warningsOfReport } from "./several-machines.js";
import { renderText } from "./text.js";
import { type View, machineOf } from "./view.js";
import { describeWarning } from "./warnings.js";

const mostRemarks = 5;

function tableOfDecision(view: View, decision: Decision): Piece[] {
  const full = decisionTable(view, decision);
  const rows = full.map((row) => row.filter((_, n) => full[0]?.[n] !== "Both"));
  return [
    { kind: "table", caption: describeColumns(decision), rows },
    paragraph(describeIsolation(view) ?? ""),
  ];
}

function answersOf(view: View): string[] {
  if (view.leads.length > 0) return answersByLine(view).map((parts) => parts.join(""));
  const answered = view.series.filter((series) => answerOf(view, series));
  const [dearest] = sort(answered, (series) => -(headlineOf(series)?.overhead ?? -1));
  const answers =
    dearest && answered.length > 1
      ? [
          `Of the ${answered.length} parts, this one cost the most. ${answerOf(view, dearest, true)}`,
        ]
      : answered.flatMap((series) => answerOf(view, series, true) ?? []);
  return [...answersOnBoots(view), ...answers];
}

function answerAndTable(view: View): Piece[] {
  const [decision] = decisionsIn(view);
  return decision?.length === view.series.flat().length
    ? [paragraph(answerOnIsolation(view)), ...tableOfDecision(view, decision)]
    : [...answersOf(view).map(paragraph), ...fittingTable(view)];
}

/** Each remark once, with its machines unless it holds for all. */
function gathered(view: View, remarksOn: (result: Result) => string[]): string[] {
  const all = view.series
    .flat()
    .flatMap((result) => remarksOn(result).map((text) => ({ text, result })));
  return groups(all, ({ text }) => text).map(([text, own]) => {
    const names = new Set(own.map(({ result }) => machineOf(view, result).shownAs));
    return names.size < view.machines.size ? `On ${listOf([...names])}: ${text}` : text;
  });
}

function troublesOf(view: View): Piece[] {
  // Each sitting has its own reading of the load and of the stand-ins' share, and one is enough.
  const load = view.series
    .flat()
    .flatMap(({ warnings }) => warnings)
    .findLast(({ name }) => name === "load");
  const troubles = {
    Failures: gathered(view, describeFailures),
    Warnings: [
      ...warningsOfReport(view),
      ...gathered(view, ({ doubts }) => doubts.map(describeWarning)),
      ...gathered(view, ({ warnings, proofs }) => [
        ...warnings.filter((each) => each.name !== "load" || each === load).map(describeWarning),
        ...proofs.filter(({ proof }) => proof === "unavailable").map(describeProof),
      ]),
    ],
    Notes: [
      ...gathered(view, ({ plan, printed }) => [
        ...describeSurprises(plan),
        ...(printed ? [describePrinted(printed)] : []),
      ]),
      ...view.series.flatMap(([{ plan }]) => describeStandIns(plan)).slice(0, 1),
    ],
  };
  return Object.entries(troubles).flatMap(([heading, all]) => {
    const items = [...new Set(all)];
    const rest = items.splice(mostRemarks);
    return section(
      heading,
      list(rest.length > 0 ? [...items, `${rest.length} more are in the report.`] : items),
    );
  });
}

export const renderEnding = (view: View, width?: number): string =>
  renderText([...answerAndTable(view), ...troublesOf(view)], width);
