import { type Table, printable } from "../system/text.js";
import { outlineOf, reportTitle } from "./outline.js";
import type { Piece } from "./pieces.js";
import type { View } from "./view.js";

/** Also keeps a name from starting a list, or from becoming a link as a bare address would. */
const escape = (text: string): string =>
  printable(text)
    .replace(/[\\`*_<>|#&~$@]|\](?=[(:[])|:(?=\/\/)|(?<=www)\./g, "\\$&")
    .replace(/^(\s*\d*)([-+=]|(?<=\d)[.)](?= ))/, "$1\\$2")
    .replaceAll("\n", "<br>");

export function markdownTable(table: Table): string {
  const [heading = [], ...rows] = table.map((row) => row.map(escape));
  const lines = [heading, heading.map(() => "---"), ...rows];
  return lines.map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function textOf(piece: Piece, depth: number): string[] {
  switch (piece.kind) {
    case "section": {
      const inside = piece.pieces.flatMap((each) => textOf(each, depth + 1));
      return inside.length > 0 ? [`${"#".repeat(depth)} ${escape(piece.heading)}`, ...inside] : [];
    }
    case "paragraph":
      return [(piece.opening ? `**${escape(piece.opening)}**` : "") + escape(piece.text)];
    case "list":
      return [piece.items.map((item) => `- ${escape(item)}`).join("\n")];
    case "table":
      return [...(piece.caption ? [escape(piece.caption)] : []), markdownTable(piece.rows)];
    case "marked-code":
      return textOf({ kind: "code", listings: [piece] }, depth);
    case "code":
      // Indented, since no text can close that as it could a fence.
      return piece.listings.flatMap(({ title = "Run", lines }) => [
        `${escape(title)}:`,
        printable(lines.join("\n")).replace(/^/gm, "    "),
      ]);
    case "chart":
      return [];
  }
}

/** The page without its charts. */
export function render(view: View): string {
  const pieces = outlineOf(view).flatMap((piece) => textOf(piece, 2));
  return `${[`# ${reportTitle}`, ...pieces].join("\n\n")}\n`;
}
