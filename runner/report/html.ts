import { parseHTML } from "linkedom";
import { printable } from "../system/text.js";
import { draw } from "./charts/draw.js";
import { outlineOf, reportTitle } from "./outline.js";
import type { Piece } from "./pieces.js";
import type { View } from "./view.js";

const pageOf = (title: string): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif; }
  body { max-width: 76rem; margin: 0.5rem auto 3rem; padding: 0 1rem; overflow-wrap: anywhere; }
  p, li { max-width: 68rem; }
  p { margin: 0.5rem 0; }
  h1 { margin: 0; font-size: 1.6rem; }
  h2 { margin: 1.5rem 0 0.5rem; font-size: 1.25rem; }
  body > ul { margin: 0.5rem 0; font-size: 0.9rem; }
  summary { cursor: pointer; font-weight: bold; margin: 0.4rem 0; }
  body > details { border-top: 1px solid #8886; }
  details > :not(summary) { margin-left: 1rem; }
  .wide { overflow-x: auto; margin: 1rem 0; }
  .listings { display: flex; flex-wrap: wrap; gap: 0 2rem; }
  .listings > pre { flex: 1 1 18rem; overflow-x: auto; font-size: 0.8rem; }
  ins, del { text-decoration: none; background: #fb6a4a55; }
  del { background: #6baed655; }
  table { border-collapse: collapse; font-size: 0.875rem; overflow-wrap: normal; }
  th, td { padding: 0.2rem 1rem 0.2rem 0; text-align: left; vertical-align: top; }
  th { border-bottom: 1px solid; vertical-align: bottom; }
  tr:nth-child(odd) td { background: #8881; }
  .whole { display: inline-block; }
  td { font-variant-numeric: tabular-nums; }
  li { white-space: pre-wrap; }
  figure { margin: 0.5rem 0; }
  @media (min-width: 64rem) { .beside { float: right; width: 30rem; margin-left: 2rem; } }
  body > details, body > section { clear: both; }
  figure .wide { margin: 0; }
  figure svg { display: block; width: 100%; height: auto; }
  figcaption { font-size: 0.9rem; }
</style>
</head>
<body><h1>${title}</h1></body>
</html>`;

/** Built as a tree, so that names and messages can only be text. */
export function renderPage(title: string, outline: Piece[]): string {
  const { document } = parseHTML(pageOf(title));
  const element = (name: string, ...children: (Node | string)[]): Element => {
    const [tag = "", style] = name.split(".");
    const made = document.createElement(tag);
    if (style) made.className = style;
    for (const child of children)
      if (child) made.append(typeof child === "string" ? printable(child) : child);
    return made;
  };

  /** A narrow cell breaks before an interval rather than inside it. */
  const cellOf = (tag: string, text: string): Element =>
    element(
      tag,
      ...text
        .split(/(\[-?[\d.]+%?, -?[\d.]+%?\])/)
        .map((piece, n) => (n % 2 ? element("span.whole", piece) : piece)),
    );

  function elementOf(piece: Piece, depth: number): Element | Element[] {
    switch (piece.kind) {
      case "section": {
        const inside = piece.pieces.flatMap((each) => elementOf(each, depth + 1));
        return piece.isFolded
          ? element("details", element("summary", piece.heading), ...inside)
          : element("section", element(`h${depth}`, piece.heading), ...inside);
      }
      case "paragraph":
        return element("p", piece.opening ? element("strong", piece.opening) : "", piece.text);
      case "list":
        return element("ul", ...piece.items.map((item) => element("li", item)));
      case "table": {
        const rows = piece.rows.map((row, n) =>
          element("tr", ...row.map((text) => cellOf(n ? "td" : "th", text))),
        );
        const caption = piece.caption ? [element("p", piece.caption)] : [];
        return [...caption, element("div.wide", element("table", ...rows))];
      }
      case "code": {
        const listings = piece.listings.map(({ title, lines }) =>
          element("pre", title ? element("b", `${title}\n`) : "", lines.join("\n")),
        );
        return element("div.listings", ...listings);
      }
      case "marked-code": {
        const tags: Record<string, string> = { "+": "ins", "-": "del" };
        const lines = piece.lines.map((line) => {
          const tag = tags[line.charAt(0)];
          return tag ? element(tag, `${line}\n`) : `${line}\n`;
        });
        return element("div.listings", element("pre", ...lines));
      }
      case "chart": {
        if (piece.isSpare) return [];
        const svg = draw(piece.drawing, document);
        // It grows on a wide page, and on a phone it scrolls before its text gets too small.
        const width = Number(svg.getAttribute("width"));
        svg.setAttribute("style", `min-width: ${width * 0.75}px; max-width: ${width * 1.1}px`);
        // The opening's other answers then stay on the first screen.
        const figure = depth === 2 && width < 600 ? "figure.beside" : "figure";
        return element(figure, element("div.wide", svg), element("figcaption", piece.caption));
      }
    }
  }

  document.body.append(...outline.flatMap((piece) => elementOf(piece, 2)));
  return `<!doctype html>\n${document.documentElement.outerHTML}\n`;
}

export const render = (view: View): string => renderPage(reportTitle, outlineOf(view));
