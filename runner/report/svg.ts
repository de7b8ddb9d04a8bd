import { parseHTML } from "linkedom";
import { slugOf, unusedName } from "../system/names.js";
import { printable } from "../system/text.js";
import { draw } from "./charts/draw.js";
import { columnWidth } from "./charts/frame.js";
import { outlineOf } from "./outline.js";
import { type Chart, allIn } from "./pieces.js";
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

function fileOf({ drawing, caption }: Chart): string {
  const { document } = parseHTML("<html></html>");
  const svg = draw(drawing, document);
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
  const files = new Map<string, string>();
  for (const chart of allIn(outlineOf(view)).filter((piece) => piece.kind === "chart")) {
    const name = unusedName(slugOf(chart.name), (each) => files.has(`${each}.svg`));
    files.set(`${name}.svg`, fileOf(chart));
  }
  return files;
}
