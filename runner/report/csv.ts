import { csvFormat } from "d3-dsv";
import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { kernelOf } from "../records/kernel.js";
import { printable } from "../support/text.js";
import { type View, inUnit, machineOf, measureOf } from "./view.js";

/** A spreadsheet would run text that starts as a formula does. */
function asText(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return printable(value).replace(/^(?=\s*[=+\-@])/, "'");
}

function rowOf(view: View, result: Result, effect: Effect): object {
  const { id, title, maker, microarchitecture, year } = machineOf(view, result);
  const { overhead, low, high } = inUnit(view.unit, effect);
  const row = {
    host: id,
    machine: title,
    maker,
    microarchitecture,
    year,
    kernel: effect.kind === "boot" ? null : kernelOf(result.host),
    study: result.plan.study,
    plan: effect.kind === "boot" ? null : result.planHash,
    engine: effect.engine,
    version: result.plan.engine.version,
    suite: effect.suite,
    partial: effect.partial,
    scoring: effect.scoring,
    test: effect.test,
    metric: effect.metric,
    kind: effect.kind,
    mitigation: effect.mitigation,
    with: effect.with.join(" "),
    without: effect.without.join(" "),
    unit: measureOf(view.unit, effect.metric).toLowerCase(),
    value: overhead,
    low,
    high,
    blocks: effect.blocks,
    proof: effect.proof,
    reason: effect.reason,
  };
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, asText(value)]));
}

/** One row for each effect. A figure that is not known is an empty cell. */
export function render(view: View): string {
  const rows = [
    ...view.series
      .flat()
      .flatMap((each) => each.effects.map((effect) => rowOf(view, each, effect))),
    ...view.boots.flatMap((each) =>
      each.effects.map((effect) => rowOf(view, each.reference, effect)),
    ),
  ];
  return `${csvFormat(rows)}\n`;
}
