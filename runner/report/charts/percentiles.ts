import * as Plot from "@observablehq/plot";
import { formatMilliseconds } from "../../system/text.js";
import type { Tail } from "../../analyse/tails.js";
import { type Key, legendOf, outlined, shapes } from "./frame.js";

type Distribution = Key & Pick<Tail, "percentiles">;

/** Each further nine then has the same width. */
const rarityOf = (percentile: number): number => 100 / (100 - percentile);

export function percentiles(all: Distribution[], description: string): Plot.PlotOptions {
  const keys = all.map((each, n) => ({ ...each, symbol: shapes[n % shapes.length] }));
  const [marginLeft, axisHeight] = [56, 42];
  const legend = legendOf(keys, marginLeft, axisHeight + 8);
  const shown = all.flatMap((each) => each.percentiles);
  const ticks = [50, 90, 99, 99.9].filter((tick) => shown.some((each) => each.percentile === tick));
  const place = { x: ({ percentile }: (typeof shown)[number]) => rarityOf(percentile), y: "ms" };

  return {
    ariaLabel: description,
    height: 200 + axisHeight + legend.height,
    marginTop: 24,
    marginLeft,
    marginRight: 16,
    marginBottom: axisHeight + legend.height + 4,
    x: {
      type: "log",
      label: "Percentile",
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 34,
      inset: 10,
      ticks: ticks.map(rarityOf),
      tickFormat: (rarity: number) => String(Number((100 - 100 / rarity).toFixed(1))),
    },
    y: {
      label: "Time of a call",
      labelArrow: "none",
      grid: true,
      zero: true,
      nice: true,
      ticks: 5,
      tickFormat: (ms: number) => (ms > 0 ? formatMilliseconds(ms) : "0"),
    },
    marks: [
      keys.map(({ percentiles: points, fill, symbol }) => [
        Plot.line(points, { ...place, stroke: fill }),
        Plot.dot(points, { ...place, fill, symbol, r: 3, ...outlined }),
      ]),
      ...legend.marks,
    ],
  };
}
