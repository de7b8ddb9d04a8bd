import { parseHTML } from "linkedom";
import type { Result } from "../analyse/results.js";
import { drawAgainstSites, drawIntervals } from "./chart.js";
import { labelOf, remarksOn, titleOf } from "./phrases.js";
import { type Table, detailsOf, summaryTable } from "./tables.js";

const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spectax report</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
  body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }
  table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0; }
  th, td { padding: 0.2rem 1.5rem 0.2rem 0; text-align: left; white-space: nowrap; }
  th { border-bottom: 1px solid; }
  td { font-variant-numeric: tabular-nums; }
  li { white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
</head>
<body><h1>What Spectre mitigations cost</h1></body>
</html>`;

const chartedMetrics = ["time", "cpu", "memory"];

/** Built as a tree, so that names and messages can only be text. */
export function render(results: Result[]): string {
  const { document } = parseHTML(page);
  const element = (tag: string, ...children: (Node | string)[]): Element => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const table = (rows: Table): Element =>
    element(
      "table",
      ...rows.map((row, n) => element("tr", ...row.map((text) => element(n ? "td" : "th", text)))),
    );

  for (const result of results) {
    const hasTests = result.plan.tests.flatMap(({ figures }) => figures).length > 1;
    const charted = result.effects.filter(({ test }) => hasTests || test === null);
    const charts = chartedMetrics.flatMap((metric) => {
      const own = charted.filter((effect) => effect.metric === metric);
      if (own.length === 0) return [];
      const hasSites = result.siteCosts.length > 0;
      return [
        drawIntervals(own, document),
        ...(hasSites ? [drawAgainstSites(result, metric, document)] : []),
      ];
    });
    document.body.append(
      element("h2", titleOf(result)),
      element("p", labelOf(result.host)),
      table(summaryTable(result)),
      ...charts,
      ...detailsOf(result).flatMap(([caption, rows]) => [element("p", caption), table(rows)]),
      ...remarksOn(result).flatMap(([heading, items]) => [
        element("h3", heading),
        element("ul", ...items.map((item) => element("li", item))),
      ]),
    );
  }
  return `<!doctype html>\n${document.documentElement.outerHTML}\n`;
}
