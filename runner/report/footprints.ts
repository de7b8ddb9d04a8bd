import { groups } from "d3-array";
import { type Footprint, sizeNames } from "../analyse/footprints.js";
import type { Result } from "../analyse/results.js";
import { figureOf } from "./phrases.js";
import type { Captioned } from "./tables.js";

const headings = { resident: "Peak resident", heap: "Peak heap", code: "Generated code" };

function cellOf(footprint?: Footprint): string {
  if (!footprint) return "n/a";
  const { bytes, overhead } = footprint;
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "KiB"] : [bytes / 2 ** 20, "MiB"];
  const own = `${Number(size.toPrecision(3))} ${unit}`;
  return overhead === null ? own : `${own}, ${figureOf(footprint)}`;
}

export function footprintTables({ footprints, plan }: Result): Captioned[] {
  const whole = footprints.filter(({ test }) => test === null);
  const metrics = sizeNames.filter((name) => whole.some(({ metric }) => metric === name));
  if (metrics.length === 0) return [];
  const rows = groups(whole, ({ arm }) => arm).map(([arm, own]) => [
    arm,
    ...metrics.map((name) => cellOf(own.find(({ metric }) => metric === name))),
  ]);
  const mean = plan.tests.length > 1 ? ", as geometric means over the tests" : "";
  return [
    [
      `Memory by arm, and its overhead on the baseline's${mean}.`,
      [["Arm", ...metrics.map((name) => headings[name])], ...rows],
    ],
  ];
}
