import * as Plot from "@observablehq/plot";
import { max, min } from "d3-array";
import { legendOf, percentTick, plot, shapes, shortened, widthOf } from "./frame.js";

export interface Line {
  name: string;
  colour: string;
  /** Dashed, as a control or weaker evidence is. */
  isAside?: boolean;
  points: { x: string | number; value: number | null; low?: number | null; high?: number | null }[];
}

export interface Lines {
  description: string;
  lines: Line[];
  /** Numbers are drawn to scale, and names evenly. */
  xs: (string | number)[];
  xAxis: string | null;
  yAxis: string;
}

/** One vast interval must not flatten every line, so it is cut off at the frame. */
function domainOf(lines: Line[]): [number, number] {
  const points = lines.flatMap((line) => line.points);
  const room = 1.5 * (max(points, ({ value }) => Math.abs(value ?? 0)) ?? 0) + 0.05;
  const lowest = min(points, ({ low, value }) => low ?? value) ?? 0;
  const highest = max(points, ({ high, value }) => high ?? value) ?? 0;
  return [Math.max(Math.min(lowest, 0), -room), Math.min(Math.max(highest, 0.01), room)];
}

export function drawLines(
  { description, lines, xs, xAxis, yAxis }: Lines,
  document: Document,
): Element {
  const isNamed = typeof xs[0] === "string";
  const keys = lines.map(({ name, colour }, n) => ({
    label: name,
    fill: colour,
    symbol: shapes[n % shapes.length],
  }));
  const tilts = isNamed && xs.length * (widthOf(xs.map(String)) + 6) > 340;
  const axisHeight = tilts ? widthOf(xs.map(String)) * 0.6 + 24 : xAxis ? 42 : 28;
  const marginLeft = tilts ? 70 : 50;
  const legend = legendOf(keys, marginLeft, axisHeight + 8);

  return plot(document, {
    ariaLabel: description,
    height: 200 + axisHeight + legend.height,
    marginTop: 24,
    marginLeft,
    marginRight: 12,
    marginBottom: axisHeight + legend.height + 4,
    x: {
      label: xAxis,
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 34,
      ...(isNamed
        ? { type: "point", domain: xs, tickFormat: shortened, tickRotate: tilts ? -35 : 0 }
        : { ticks: xs, inset: 10, tickFormat: "d" }),
    },
    y: {
      label: yAxis,
      domain: domainOf(lines),
      clamp: true,
      labelArrow: "none",
      grid: true,
      nice: true,
      ticks: 5,
      tickFormat: percentTick,
    },
    marks: [
      Plot.ruleY([0]),
      ...lines.flatMap(({ points, isAside }, n) => {
        const { fill, symbol } = keys[n] ?? {};
        // Side by side, so that one interval does not hide another.
        const place = { x: "x", dx: (n - (lines.length - 1) / 2) * 2.5 };
        return [
          Plot.line(points, {
            ...place,
            y: "value",
            stroke: fill,
            strokeDasharray: isAside ? "4 3" : undefined,
          }),
          Plot.ruleX(points, { ...place, y1: "low", y2: "high", stroke: fill }),
          Plot.dot(points, {
            ...place,
            y: "value",
            fill,
            symbol,
            r: 3.5,
            stroke: "currentColor",
            strokeWidth: 0.5,
          }),
        ];
      }),
      ...legend.marks,
    ],
  });
}
