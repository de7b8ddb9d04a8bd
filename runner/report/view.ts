// What a reader may choose, and what every format is given.

import type { NetworkCost } from "../analyse/against-network.js";
import type { Findings } from "../analyse/findings.js";
import { type Machine, cpuNameOf } from "../analyse/machines.js";
import type { Result } from "../analyse/results.js";
import type { Estimate } from "../analyse/statistics.js";
import type { Trend } from "../analyse/trends.js";
import type { Version } from "../system/version.js";
import type { Palette } from "./colours.js";

export const units = ["overhead", "score"] as const;
export type Unit = (typeof units)[number];

export interface View extends Findings {
  /** The hosts that were expected, and have finished no block. */
  missing: string[];
  /** The one that makes the report. */
  spectax?: Version;
  unit: Unit;
  /** The published figures are shown beside the measured ones. */
  showsPublished: boolean;
  colourOf: Palette;
  /** The trend that answers for each line of CPUs. The first is the main chart's. */
  leads: Trend[];
  networkCosts: NetworkCost[][];
}

/** One text, or several files by their names. */
export type Rendered = string | Map<string, string>;

/** Only a time has a score. */
const isScored = (unit: Unit, metric: string): boolean => unit === "score" && metric === "time";

export function measureOf(unit: Unit, metric = "time"): string {
  return isScored(unit, metric) ? "Score decrease" : "Overhead";
}

export const valueIn = (unit: Unit, overhead: number, metric = "time"): number =>
  isScored(unit, metric) ? overhead / (1 + overhead) : overhead;

/** The same, with its three figures in the reader's unit. */
export function inUnit<T extends Estimate & { metric?: string }>(unit: Unit, estimate: T): T {
  if (!isScored(unit, estimate.metric ?? "time")) return estimate;
  const [overhead, low, high] = [estimate.overhead, estimate.low, estimate.high].map((figure) =>
    figure === null ? null : valueIn(unit, figure),
  );
  return { ...estimate, overhead, low, high };
}

export const machineOf = ({ machines }: Findings, { host }: Pick<Result, "host">): Machine =>
  machines.get(host.id) as Machine;

export const cpuOf = (view: View, result: Result): string => cpuNameOf(machineOf(view, result));
