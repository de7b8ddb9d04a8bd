import { parseHTML } from "linkedom";
import { workloadOf } from "../analyse/workload.js";
import { slugOf } from "../system/names.js";
import { printable } from "../system/text.js";
import { columnWidth } from "./charts/frame.js";
import { mainChart } from "./main-chart.js";
import {
  type Chart,
  chartsOfNetworks,
  chartsOfResult,
  chartsOfSeries,
  chartsOfTrends,
} from "./result-charts.js";
import { placeOf, qualifiersOf } from "./titles.js";
import { shownTrends } from "./trend-tables.js";
import type { View } from "./view.js";

/** One column of a two-column paper. */
const columnPoints = 240;

const escape = (text: string): string =>
  printable(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The library writes HTML, in which an attribute may hold what XML forbids. */
function xmlOf(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escape(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const pairs = Array.from(attributes, ({ name, value }) => ` ${name}="${escape(value)}"`);
  return `<${localName}${pairs.join("")}>${Array.from(childNodes, xmlOf).join("")}</${localName}>`;
}

function fileOf({ draw, caption }: Chart): string {
  const { document } = parseHTML("<html></html>");
  const svg = draw(document);
  for (const side of ["width", "height"]) {
    const points = (Number(svg.getAttribute(side)) * columnPoints) / columnWidth;
    svg.setAttribute(side, `${points.toFixed(1)}pt`);
  }
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  // A viewer with a dark theme must not show dark text on nothing.
  svg.setAttribute("style", "background: white; color: black");
  const description = document.createElement("desc");
  description.textContent = caption;
  svg.prepend(description);
  return `${xmlOf(svg)}\n`;
}

/** A file for each chart. */
export function render(view: View): Map<string, string> {
  const named = (words: string[], charts: Chart[]): [string, Chart][] =>
    charts.map((chart) => [slugOf([...words, chart.name].join(" ")), chart]);
  const all = view.series.flatMap((series) => {
    const [{ plan }] = series;
    const qualifiers = qualifiersOf(view, series[0]).filter(
      (qualifier) => qualifier !== plan.study,
    );
    const words = [plan.study, plan.engine.name, workloadOf(plan), ...qualifiers];
    const own = series.flatMap((result) => {
      const place = series.length > 1 ? [placeOf(view, result, series)] : [];
      return named([...words, ...place], chartsOfResult(view, result));
    });
    return [...named(words, chartsOfSeries(view, series)), ...own];
  });

  const { leading, others } = shownTrends(view);
  const trends = [...leading, ...others].flatMap((series) => chartsOfTrends(view, series));
  const files = new Map<string, string>();
  for (const [name, chart] of [
    ...named([], [...mainChart(view), ...trends, ...chartsOfNetworks(view)]),
    ...all,
  ]) {
    let file = `${name}.svg`;
    for (let n = 2; files.has(file); n++) file = `${name}-${n}.svg`;
    files.set(file, fileOf(chart));
  }
  return files;
}
