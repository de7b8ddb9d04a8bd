// The census's passages on servers: a script's tenants, and cold code.

import type { Result } from "../../analyse/results.js";
import { scriptOf } from "../../analyse/workload.js";
import { breakEvenTable, decisionTable, decisionsIn, hasTenants } from "../../report/decision.js";
import { answerOnIsolation } from "../../report/isolate-or-harden.js";
import { figureOf, withCore } from "../../report/phrases.js";
import type { View } from "../../report/view.js";
import { Failure } from "../../system/errors.js";
import type { Table } from "../../system/text.js";
import { type Passage, cpuOf, inOrder, resultsOf } from "./sources.js";

/** One table for all scripts, with each one's name on its first row. */
function byScript(view: View, tableOf: (results: Result[]) => Table): Table {
  const tables = decisionsIn(view)
    .filter(([first]) => hasTenants(first))
    .map((results) => {
      const [heading = [], ...rows] = tableOf(results);
      const name = `${scriptOf(results[0].plan)}, ${cpuOf(view, results[0])}`;
      return [["Script", ...heading], ...rows.map((row, n) => [n === 0 ? name : "", ...row])];
    });
  if (tables.length === 0) throw new Failure("the manual needs reference records of tenants");
  return tables.flatMap((table, n) => table.slice(n === 0 ? 0 : 1));
}

export const tenants = (view: View): Passage => [
  byScript(view, (results) => decisionTable(view, results)),
  byScript(view, breakEvenTable),
];

export const isolation = (view: View): Passage => [
  answerOnIsolation({ ...view, series: view.series.filter(([first]) => hasTenants(first)) }),
];

const phases = {
  "start-up": "Start-up",
  "first-call": "The first call",
  "warm-up": "The next 0.1 s",
  time: "Warm",
};

export function cold(view: View): Passage {
  return inOrder(view, resultsOf(view, "cold")).map((result) => {
    const cellOf = (kind: string, metric: string): string => {
      const effect = result.effects.find(
        (each) => each.kind === kind && each.metric === metric && each.test === null,
      );
      return effect ? figureOf(effect) : "n/a";
    };
    const rows = Object.entries(phases).map(([metric, phase]) => [
      phase,
      ...["step", "control"].map((kind) => cellOf(kind, metric)),
    ]);
    return [[`On ${cpuOf(view, result)}, ${withCore(null)}`, "Overhead", "Control"], ...rows];
  });
}
