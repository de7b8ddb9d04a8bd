import * as Plot from "@observablehq/plot";
import type { Effect } from "../analyse/effects.js";
import type { Result } from "../analyse/results.js";
import { nameOf, percent } from "./phrases.js";

const rowHeight = 15;
const colour = ({ kind }: Effect): string => (kind === "control" ? "#888" : "#2a7fd4");

/** An interval plot: the whole suite, then each test, with the control among the mitigations. */
export function drawIntervals(effects: Effect[], document: Document): Element {
  const shown = effects.filter(({ proof }) => proof !== "unavailable");
  const groupOf = ({ test }: Effect): string => test ?? "Whole suite";
  const groups = [...new Set(shown.map(groupOf))];
  const names = [...new Set(shown.map(nameOf))];
  const labelWidth = 20 + 7 * Math.max(0, ...names.map(({ length }) => length));
  const place = { fy: groupOf, y: nameOf };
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
      label: `Overhead (${effects[0]?.metric})`,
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

/** A line for each mitigation and the control, cold and warm side by side. */
export function drawAgainstSites(
  { plan, effects }: Result,
  metric: string,
  document: Document,
): Element {
  const points = effects.flatMap((effect) => {
    const series = plan.tests.find(({ name }) => name === effect.test)?.series;
    const isShown = effect.metric === metric && effect.kind !== "interaction";
    return series && isShown && effect.overhead !== null ? { ...effect, ...series } : [];
  });
  const place = { fx: "name", x: "sites", z: nameOf };

  return Plot.plot({
    document,
    ariaLabel: `The overhead in ${metric} against the number of sites`,
    width: 720,
    height: 320,
    marginTop: 45,
    marginLeft: 70,
    marginBottom: 40,
    style: { fontSize: "12px" },
    x: {
      label: "Sites in frames",
      ticks: [...new Set(points.map(({ sites }) => sites))],
      inset: 10,
    },
    y: { label: `Overhead (${metric})`, grid: true, nice: true, tickFormat: percent },
    fx: { label: null },
    color: { type: "identity" },
    marks: [
      Plot.ruleY([0]),
      Plot.ruleX(points, { ...place, y1: "low", y2: "high", stroke: colour }),
      Plot.line(points, {
        ...place,
        y: "overhead",
        stroke: colour,
        marker: "circle",
        sort: "sites",
      }),
      Plot.text(
        points,
        Plot.selectMaxX({
          ...place,
          y: "overhead",
          text: nameOf,
          textAnchor: "end",
          dx: -8,
          dy: -10,
        }),
      ),
    ],
  });
}
