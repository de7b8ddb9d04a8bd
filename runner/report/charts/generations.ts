// The main chart: a stacked bar for each generation, in a panel for each line of CPUs.

import * as Plot from "@observablehq/plot";
import { max, sum } from "d3-array";
import type { Estimate } from "../../analyse/statistics.js";
import { countOf, percent } from "../../system/text.js";
import { grey } from "../colours.js";
import { box, columnWidth, inPercent, legendOf, whiskerStrokes, widthOf } from "./frame.js";
import { type Bar, edgesOf, keysOf, labelOf } from "./stack.js";

export interface GenerationBar extends Bar {
  /** What the generations are compared on. */
  subtotal?: Estimate;
  /** Its subtotal is like the others', and a line joins them. */
  isJoined: boolean;
  /** It is not what the heading says. */
  isPale?: boolean;
  /** The cost of the kernel's mitigations, on another workload. */
  kernel?: number;
}

export interface Panel {
  title: string;
  isPublished: boolean;
  bars: GenerationBar[];
}

/** The two markers' names in the legend, and the headings over the two kinds of panel. */
type Names = Record<"subtotal" | "kernel" | "measured" | "published", string>;

const [marginLeft, marginRight, marginTop, plotHeight, panelGap] = [44, 6, 58, 210, 12];
const whisker = { x: "x", y1: "low", y2: "high" };
const below = { x: "x", frameAnchor: "bottom", lineAnchor: "top", dy: 6 } as const;

type Placed = GenerationBar & { x: number; half: number; panel: Panel; top: number };

interface Span extends Panel {
  x1: number;
  x2: number;
  placed: Placed[];
}

/** Of the subtotal's bold number, with the gap before it. */
const numberWidthOf = ({ subtotal }: GenerationBar): number =>
  subtotal ? 3 + 1.35 * widthOf([percent(subtotal.overhead ?? NaN)]) : 0;

/** In pixels. A measured bar leaves room on its right for the subtotal's number. */
function layOut(panels: Panel[]): Span[] {
  const slotOf = ({ isPublished, bars, title }: Panel): number =>
    Math.max(
      isPublished ? 54 : Math.max(84, ...bars.map((bar) => 43 + numberWidthOf(bar))),
      widthOf(bars.flatMap(({ label }) => label)) + 2,
      widthOf([title]) / bars.length,
    );
  const needed = sum(panels, (panel) => slotOf(panel) * panel.bars.length);
  const room = columnWidth - marginLeft - marginRight - panelGap * (panels.length - 1);
  const stretch = Math.max(room / needed, 1);
  let x2 = -panelGap;
  return panels.map((panel) => {
    const [x1, slot] = [x2 + panelGap, slotOf(panel) * stretch];
    x2 = x1 + slot * panel.bars.length;
    const half = panel.isPublished ? 15 : 21;
    const overhang = half + Math.max(...panel.bars.map(numberWidthOf)) - slot / 2 - marginRight;
    const shift = panel.isPublished ? 0 : Math.max(12, overhang);
    const placed = panel.bars.map((bar, k) => ({
      ...bar,
      x: x1 + slot * (k + 0.5) - shift,
      half,
      panel,
      top: bar.segments.at(-1)?.end ?? 0,
    }));
    return { ...panel, x1, x2, placed };
  });
}

function describeLack({ lacks }: Bar): string {
  const [first = "", second] = lacks;
  return `${second || first.length > 6 ? countOf(lacks.length, "step") : first}\nn/a`;
}

function marksOfBars(bars: Placed[], perPixel: number): Plot.Markish[] {
  const segments = bars.flatMap(({ segments: own, x, half, isPale }) =>
    own.map(({ fill, start, end }) => {
      // One that runs backwards goes beside the bar, which would otherwise hide it.
      const [x1, x2] = end < start ? [x - half - 7, x - half - 2] : [x - half, x + half];
      return { x1, x2, y1: start, y2: end, fill, opacity: isPale ? 0.4 : 1 };
    }),
  );
  const aboveOf = ({ top, high, kernel = -Infinity, segments: own }: Placed): number => {
    const end = Math.max(top, high ?? 0, ...own.map((each) => each.end));
    // The total's number keeps clear of a triangle just above the bar.
    return kernel > end && kernel < end + 22 * perPixel ? kernel + 5 * perPixel : end;
  };
  const lacking = bars.filter(({ lacks }) => lacks.length > 0);
  // Open at the top, since the height of what is missing is not known.
  const walls = lacking.flatMap((bar) =>
    [-1, 1].map((side) => ({
      x: bar.x + side * bar.half,
      y1: bar.top,
      y2: aboveOf(bar) + 44 * perPixel,
    })),
  );
  const above = { x: "x", y: aboveOf, lineAnchor: "bottom" } as const;
  const totals = bars.filter(
    ({ segments: own, top, subtotal }) =>
      own.length > 0 && !(Math.abs(top - (subtotal?.overhead ?? NaN)) < 1e-9),
  );
  return [
    Plot.rect(segments, { ...box, fillOpacity: "opacity" }),
    Plot.ruleX(walls, { x: "x", y1: "y1", y2: "y2", strokeDasharray: "3 2" }),
    Plot.text(lacking, { ...above, dy: -16, fontStyle: "italic", text: describeLack }),
    whiskerStrokes.map((stroke) => Plot.ruleX(bars, { ...whisker, ...stroke })),
    Plot.text(totals, { ...above, dy: -4, text: ({ top }: Placed) => percent(top) }),
    Plot.text(bars, { ...below, lineHeight: 1.15, text: labelOf }),
  ];
}

/** A line joins the bars of one panel, and never those of two. */
function marksOfLines(bars: Placed[]): Plot.Markish[] {
  const subtotals = bars.flatMap((bar) => (bar.subtotal ? { ...bar, ...bar.subtotal } : []));
  const joined = subtotals.filter(({ isJoined }) => isJoined);
  const measured = subtotals.filter(({ panel }) => !panel.isPublished);
  const kernels = bars.filter(({ kernel }) => kernel !== undefined);
  const ofKernel = { x: "x", y: "kernel", stroke: "currentColor" };
  return [
    Plot.line(kernels, { ...ofKernel, z: "panel", strokeDasharray: "4 3", strokeWidth: 1.3 }),
    Plot.dot(kernels, { ...ofKernel, strokeWidth: 1, symbol: "triangle", fill: "white", r: 4 }),
    Plot.line(joined, { x: "x", y: "overhead", z: "panel", strokeWidth: 1.5 }),
    Plot.ruleX(subtotals, { ...whisker, stroke: "black", strokeWidth: 1.5 }),
    Plot.dot(subtotals, {
      x: "x",
      y: "overhead",
      symbol: "diamond",
      fill: ({ isPale }: Placed) => (isPale ? "white" : "black"),
      stroke: ({ isPale }: Placed) => (isPale ? "black" : "white"),
      strokeWidth: 0.7,
      r: 3,
    }),
    Plot.text(measured, {
      x: ({ x, half }: Placed) => x + half + 3,
      y: "overhead",
      dy: 9,
      textAnchor: "start",
      fontWeight: "bold",
      text: ({ overhead }: Estimate) => percent(overhead ?? NaN),
    }),
  ];
}

export function generations(panels: Panel[], axis: string, names: Names): Plot.PlotOptions {
  const spans = layOut(panels);
  const bars = spans.flatMap(({ placed }) => placed);
  const right = spans.at(-1)?.x2 ?? 0;
  const width = Math.round(marginLeft + right + marginRight);
  const values = bars
    .flatMap((bar) => [...edgesOf(bar), bar.kernel, bar.subtotal?.low, bar.subtotal?.high])
    .map((value) => value ?? 0);
  const [lowest, highest] = [Math.min(0, ...values), Math.max(0, ...values)];
  const isCrowded = bars.some(({ lacks, top }) => lacks.length > 0 && top > 0.75 * highest);
  const perPixel = Math.max(highest - lowest, 0.01) / (plotHeight - (isCrowded ? 48 : 18));

  const keys = keysOf(bars);
  keys.push({ label: names.subtotal, fill: "black", symbol: "diamond" });
  if (bars.some(({ kernel }) => kernel !== undefined))
    keys.push({ label: names.kernel, fill: "white", symbol: "triangle" });
  const axisHeight = (max(bars, ({ label }) => label.length) ?? 1) * 13 + 12;
  const legend = legendOf(keys, marginLeft, axisHeight + 8, width);
  const published = spans.filter(({ isPublished }) => isPublished);
  const over = { frameAnchor: "top", lineAnchor: "bottom", text: "title" } as const;
  const headings = [
    { x: 0, title: names.measured },
    ...published.slice(0, 1).map(({ x1 }) => ({ x: x1, title: names.published })),
  ];

  return {
    ariaLabel: `${axis}, by generation and mitigation`,
    width,
    height: marginTop + plotHeight + axisHeight + legend.height + 4,
    marginTop,
    marginBottom: axisHeight + legend.height + 4,
    marginLeft,
    marginRight,
    x: { domain: [0, right], axis: null },
    y: { ...inPercent, domain: [lowest, lowest + perPixel * plotHeight], label: null, ticks: 6 },
    marks: [
      Plot.rectX(published, { x1: "x1", x2: "x2", fill: grey, fillOpacity: 0.15, insetTop: -20 }),
      Plot.text([axis], { frameAnchor: "top-left", dx: 2 - marginLeft, dy: 2 - marginTop }),
      Plot.text(headings, { ...over, x: "x", dy: -26, textAnchor: "start", fontWeight: "bold" }),
      Plot.text(spans, { ...over, x: ({ x1, x2 }: Span) => (x1 + x2) / 2, dy: -5 }),
      Plot.ruleY(spans, { y: () => 0, x1: "x1", x2: "x2" }),
      ...marksOfBars(bars, perPixel),
      ...marksOfLines(bars),
      ...legend.marks,
    ],
  };
}
