import * as Plot from "@observablehq/plot";
import { max } from "d3-array";
import type { Effect } from "../../analyse/effects.js";
import { nameOf, overheadOf } from "../phrases.js";
import {
  grey,
  inks,
  percentTick,
  plot,
  rowHeight,
  shortened,
  ticksBetween,
  widthOf,
} from "./frame.js";

/** The control's interval is a band behind the others. */
export function drawIntervals(effects: Effect[], axis: string, document: Document): Element {
  const rows = effects.map((effect, row) => {
    return { ...effect, row, ink: effect.kind === "control" ? grey : inks[0] };
  });
  const known = rows.filter(({ overhead }) => overhead !== null);
  // A fence can cost a thousand times what a mask does.
  const reach = max(known, ({ high, overhead }) => high ?? overhead) ?? 0;
  const isVast = reach > 2;
  const ticks = [0, 0.1, 1, 10, 100].filter((tick) => tick <= reach);
  const vast = { type: "symlog", constant: 0.05, ticks } as const;
  const [marginLeft, marginRight] = [widthOf(effects.map(nameOf)) + 16, 60];

  return plot(document, {
    ariaLabel: `${axis}, with 95% intervals`,
    height: rows.length * (rowHeight + 4) + 46,
    marginTop: 4,
    marginBottom: 42,
    marginLeft,
    marginRight,
    x: {
      label: isVast ? `${axis}, on a compressed scale` : axis,
      labelAnchor: "center",
      labelArrow: "none",
      grid: true,
      inset: 6,
      tickFormat: percentTick,
      ...(isVast ? vast : { ticks: ticksBetween(marginLeft, marginRight) }),
    },
    y: { type: "point", domain: rows.map(({ row }) => row), axis: null },
    marks: [
      Plot.rectX(
        known.filter(({ kind }) => kind === "control"),
        { x1: "low", x2: "high", fill: grey, fillOpacity: 0.25 },
      ),
      Plot.ruleX([0]),
      Plot.ruleY(known, { y: "row", x1: "low", x2: "high", stroke: "ink", strokeWidth: 2 }),
      Plot.dot(known, { y: "row", x: "overhead", fill: "ink", r: 3.5 }),
      Plot.text(rows, {
        y: "row",
        frameAnchor: "left",
        textAnchor: "end",
        dx: -6,
        text: (effect: Effect) => shortened(nameOf(effect)),
      }),
      Plot.text(rows, { y: "row", frameAnchor: "right", dx: 56, text: overheadOf }),
    ],
  });
}
