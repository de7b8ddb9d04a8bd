// The plotting library is large, so only the formats that draw load this.

import * as Plot from "@observablehq/plot";
import { columnWidth } from "./frame.js";
import { generations } from "./generations.js";
import { heatMap } from "./heat-map.js";
import { intervals } from "./intervals.js";
import { lines } from "./lines.js";
import { percentiles } from "./percentiles.js";
import { stack } from "./stack.js";

const plots = { generations, heatMap, intervals, lines, percentiles, stack };

/** Gives one of the plots its numbers. */
export type Drawing = (kinds: typeof plots) => Plot.PlotOptions;

export function draw(drawing: Drawing, document: Document): Element {
  const svg = Plot.plot({
    document,
    width: columnWidth,
    color: { type: "identity" },
    symbol: { type: "identity" },
    opacity: { type: "identity" },
    ...drawing(plots),
  });
  // The library's style sheet would paint labels' haloes and the background white.
  svg.querySelector("style")?.remove();
  svg.setAttribute("font-size", "11");
  svg.setAttribute("font-family", "Helvetica, Arial, sans-serif");
  svg.setAttribute("role", "img");
  return svg;
}
