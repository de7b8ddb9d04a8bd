import * as Plot from "@observablehq/plot";
import type { Effect } from "../analyse/effects.js";
import { nameOf, percent } from "./phrases.js";

const rowHeight = 15;

/** An interval plot: the whole suite, then each test, with the control among the mitigations. */
export function drawIntervals(effects: Effect[], document: Document): Element {
  const shown = effects.filter(({ proof }) => proof !== "unavailable");
  const groupOf = ({ test }: Effect): string => test ?? "Whole suite";
  const groups = [...new Set(shown.map(groupOf))];
  const names = [...new Set(shown.map(nameOf))];
  const labelWidth = 20 + 7 * Math.max(0, ...names.map(({ length }) => length));
  const place = { fy: groupOf, y: nameOf };
  const colour = ({ kind }: Effect): string => (kind === "control" ? "#888" : "#2a7fd4");
  const known = shown.filter(({ overhead }) => overhead !== null);

  return Plot.plot({
    document,
    ariaLabel: "Overheads with their 95% intervals",
    width: 570 + labelWidth,
    height: 70 + groups.length * (names.length + 1) * rowHeight,
    marginTop: 45,
    marginLeft: 120,
    marginRight: labelWidth,
    style: { fontSize: "12px" },
    x: {
      axis: "top",
      label: "Overhead (time)",
      grid: true,
      nice: true,
      tickFormat: percent,
      ticks: 6,
    },
    y: { axis: "right", domain: names, label: null, tickSize: 0 },
    fy: { axis: "left", domain: groups, label: null, padding: 0.25 },
    color: { type: "identity" },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(known, { ...place, x1: "low", x2: "high", stroke: colour, strokeWidth: 2 }),
      Plot.dot(known, { ...place, x: "overhead", fill: colour, r: 4 }),
      Plot.text(
        shown.filter(({ overhead }) => overhead === null),
        { ...place, x: 0, dx: 14, text: () => "n/a" },
      ),
    ],
  });
}
