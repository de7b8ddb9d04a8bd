// The tables of one result, which the formats for people share.

import { extent, groups } from "d3-array";
import { inState } from "../analyse/by-core.js";
import { choicesIn } from "../analyse/choices.js";
import { type Effect, isCost } from "../analyse/effects.js";
import type { Footprint } from "../analyse/footprints.js";
import { levelsBehind, overheadsByBlock } from "../analyse/levels.js";
import type { Result } from "../analyse/results.js";
import { facts } from "../study/facts.js";
import { hasSeveralMetrics } from "../study/plan.js";
import { type Table, percent } from "../system/text.js";
import {
  figureIn,
  figureOf,
  intervalOf,
  markOf,
  nameOf,
  overheadOf,
  readingOf,
  stepOf,
  withInterval,
} from "./phrases.js";
import { type Captioned, captioned, tableOf } from "./pieces.js";
import { besidePublishedTables } from "./published.js";
import { type Unit, inUnit, measureOf, valueIn } from "./view.js";

const levelCell = (value: number | null): string =>
  value === null ? "n/a" : String(Number(value.toPrecision(4)));

/** A ladder's step with those before it, unless that is the whole total. */
export function subtotalAt({ runningTotals, state }: Result, step: Effect): Effect | undefined {
  const total = runningTotals.find(
    (each) => each.test === null && each.with.join() === step.with.join(),
  );
  return total && isCost(step) && step.kind === "step" ? inState(total, state) : undefined;
}

export function summaryTable(result: Result, unit: Unit = "overhead"): Table {
  const { plan, effects, state } = result;
  const subtotalIn = (effect: Effect): string | undefined => {
    const total = subtotalAt(result, effect);
    return total && figureIn(unit, total);
  };
  const isMixed = unit === "score" && hasSeveralMetrics(plan);
  const rows = effects
    .filter(({ test }) => test === null)
    .map((effect) => inUnit(unit, inState(effect, state)))
    .map((effect) => ({
      Metric: hasSeveralMetrics(plan) && effect.metric,
      Mitigation: stepOf(effect),
      [isMixed ? "Score decrease (time), or overhead" : measureOf(unit)]: overheadOf(effect),
      "95% interval": intervalOf(effect),
      "In CPU time": effect.cpuTime && figureIn(unit, effect.cpuTime),
      Proof: effect.kind === "control" ? "" : effect.proof,
      "Share of total": effect.share && withInterval(effect.share, percent),
      Subtotal: subtotalIn(effect),
      "": readingOf(effect),
    }));
  return tableOf(rows);
}

/** A row for each of the summary's: the two arms' own figures, and the spread of the blocks. */
export function levelsBesideRatios(result: Result, unit: Unit): Captioned[] {
  const { plan, effects, levels, state } = result;
  const rows = effects
    .filter(({ test }) => test === null)
    .map((effect) => {
      const [without = "", on = ""] = levelsBehind(result, effect).map(levelCell);
      const blocks = overheadsByBlock(result, effect);
      const ends = blocks.length > 1 ? (extent(blocks) as number[]) : [];
      const range = ends.map((end) => percent(valueIn(unit, end, effect.metric))).join(" to ");
      return {
        Metric: hasSeveralMetrics(plan) && effect.metric,
        Mitigation: stepOf(effect),
        Without: without,
        With: on,
        "Range of the blocks": range && range + markOf(effect),
      };
    });
  const units = [...new Set(levels.map((level) => level.unit))].join("; ");
  const mean = facts.scores(plan).length > 1 ? ", as geometric means over the tests" : "";
  const caption = `Without and with are the two arms' own figures ${hasSeveralMetrics(plan) ? "in each metric's unit " : ""}(${units})${mean}${state ? ", over all turns" : ""}. They hold for this machine and its load.`;
  return captioned(caption, tableOf(rows));
}

export function choiceTables(result: Result): Captioned[] {
  const rows = choicesIn(result).map((choice) => ({
    For: choice.metric === "cpu" ? "CPU time" : choice.metric,
    [`${choice.first} against ${choice.second}`]: figureOf(choice),
    Cheaper: choice.cheaper ?? (choice.doubts.length > 0 ? "in doubt" : "no clear difference"),
  }));
  return captioned("Which of the two is cheaper.", tableOf(rows));
}

function sizeCell(footprint?: Footprint): string {
  if (!footprint) return "n/a";
  const { bytes, overhead } = footprint;
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "KiB"] : [bytes / 2 ** 20, "MiB"];
  const own = `${Number(size.toPrecision(3))} ${unit}`;
  return overhead === null ? own : `${own}, ${figureOf(footprint)}`;
}

export function footprintTables({ footprints, plan }: Result): Captioned[] {
  const whole = footprints.filter(({ test }) => test === null);
  const sizes = plan.metrics.filter(({ name }) => whole.some(({ metric }) => metric === name));
  const rows = groups(whole, ({ arm }) => arm).map(([arm, own]) => [
    arm,
    ...sizes.map(({ name }) => sizeCell(own.find(({ metric }) => metric === name))),
  ]);
  const mean = plan.tests.length > 1 ? ", as geometric means over the tests" : "";
  const heading = ["Arm", ...sizes.map(({ name, title = name }) => title)];
  const caption = `Memory by arm, and its overhead on the baseline's${mean}.`;
  return captioned(caption, [heading, ...rows]);
}

/** None where it would repeat the summary. */
function byTestTables({ plan, effects, state }: Result, metric: string, unit: Unit): Captioned[] {
  const scores = facts.scores(plan);
  if (scores.length < 2) return [];
  const measured = effects.filter((each) => each.proof !== "unavailable" && each.metric === metric);
  const rowOf = (score: string | null): Effect[] => measured.filter(({ test }) => test === score);
  const rows = scores.map((test) => [test, ...rowOf(test).map((each) => figureIn(unit, each))]);
  const caption = `${measureOf(unit, metric)} by test${hasSeveralMetrics(plan) ? `: ${metric}` : ""}${state ? ", over all turns" : ""}. Each column's intervals hold together at 95%.`;
  return captioned(caption, [["Test", ...rowOf(null).map(nameOf)], ...rows]);
}

/** One page can be most of their mean, so this stands beside the summary. */
export const pageTables = (result: Result, unit: Unit): Captioned[] =>
  result.traffic.length > 0 ? byTestTables(result, "time", unit) : [];

function levelsTable({ levels, plan }: Result, metric: string): Table {
  const own = levels.filter((level) => level.metric === metric);
  const rows = groups(own, ({ test }) => test).map(([test, row]) => [
    test ?? "Whole suite",
    ...row.map(({ value }) => levelCell(value)),
  ]);
  return [["Test", ...plan.arms.map(({ name }) => name)], ...rows];
}

/** The core's own state tells the same better, where that is known. */
function bySpeedTables({ effects, core }: Result, unit: Unit): Captioned[] {
  if (core.costs) return [];
  const slowdown = effects.find(({ bySpeed }) => bySpeed)?.bySpeed?.slowdown ?? NaN;
  const rows = effects.flatMap((effect) => {
    const { bySpeed, doubts } = effect;
    if (!bySpeed) return [];
    return {
      Mitigation: nameOf(effect),
      "Faster half": figureIn(unit, { ...bySpeed.faster, doubts }),
      [`Slower half (by ${percent(slowdown)})`]: figureIn(unit, { ...bySpeed.slower, doubts }),
      "Correlation with time": bySpeed.correlation.toFixed(2),
    };
  });
  const caption = `${measureOf(unit)} by the machine's speed in each block, as the control tells it.`;
  return captioned(caption, tableOf(rows));
}

function siteCostTables({ siteCosts }: Result): Captioned[] {
  const rows = groups(siteCosts, ({ unit, series }) => `${unit}, ${series}`);
  const [[, first = []] = []] = rows;
  return captioned("What each further site adds to the cost.", [
    ["Metric", ...first.map(({ mitigation }) => mitigation)],
    ...rows.map(([name, costs]) => [
      name,
      ...costs.map((cost) => withInterval(cost, (value) => value.toFixed(2)) + markOf(cost)),
    ]),
  ]);
}

export function detailsOf(result: Result, unit: Unit): Captioned[] {
  const listed = result.plan.metrics.filter(({ isAside }) => !isAside);
  return [
    ...listed.flatMap(({ name, unit: own }) => [
      ...(name === "time" && result.traffic.length > 0 ? [] : byTestTables(result, name, unit)),
      ...captioned(`By arm: ${own}.`, levelsTable(result, name)),
    ]),
    ...siteCostTables(result),
    ...bySpeedTables(result, unit),
    ...besidePublishedTables(result),
  ];
}
