import { sort } from "d3-array";
import { alignColumns, printable, wrap } from "../system/text.js";
import { outlineOf } from "./outline.js";
import { type Piece, rankOf, ranks } from "./pieces.js";
import type { View } from "./view.js";

function textOf(piece: Piece, width: number): string {
  switch (piece.kind) {
    case "section": {
      const inside = textOfAll(piece.pieces, width);
      return inside && `${piece.heading}\n${piece.pieces[0]?.kind === "list" ? "" : "\n"}${inside}`;
    }
    case "paragraph":
      return wrap((piece.opening ?? "") + piece.text, width);
    case "list":
      return piece.items
        .map((item) => `- ${wrap(item, width - 2).replaceAll("\n", "\n  ")}`)
        .join("\n");
    case "table":
      return [piece.caption ? wrap(piece.caption, width) : [], alignColumns(piece.rows)]
        .flat()
        .join("\n");
    case "marked-code":
      return piece.lines.join("\n");
    default:
      return "";
  }
}

function textOfAll(pieces: Piece[], width: number): string {
  const shown = pieces.filter((piece) => rankOf(piece) > ranks.appendix);
  return sort(shown, rankOf)
    .map((piece) => textOf(piece, width))
    .filter(Boolean)
    .join("\n\n");
}

/** Summaries and what ranks above them leave their sections, so that they all end the text. */
function withSummariesLifted(pieces: Piece[]): Piece[] {
  return pieces.flatMap((piece) => {
    if (piece.kind !== "section") return piece;
    const inside = withSummariesLifted(piece.pieces);
    const isLifted = (each: Piece): boolean => rankOf(each) >= ranks.summary;
    const kept = inside.filter((each) => !isLifted(each));
    return [{ ...piece, pieces: kept }, ...inside.filter(isLifted)];
  });
}

export const renderText = (outline: Piece[], width = Infinity): string =>
  `${printable(textOfAll(withSummariesLifted(outline), width))}\n`;

export const render = (view: View): string => renderText(outlineOf(view));
