import { greatest } from "d3-array";
import { slugOf, unusedName } from "../system/names.js";
import { printable, tableWidthOf, wrap } from "../system/text.js";
import { macrosIn } from "./latex-macros.js";
import { outlineOf } from "./outline.js";
import { type Piece, type TablePiece, allIn, rankOf, ranks } from "./pieces.js";
import { piecesOnRepeating } from "./repeating.js";
import type { View } from "./view.js";

const commands: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "\n": " ",
  µ: "\\textmu{}",
  "±": "\\textpm{}",
};

/** Beyond Western letters, pdfLaTeX would stop at a character that its fonts lack. */
const unsupported = /[^ -~\u00c0-\u00ff]|[ÐÞðþ]/gu;

function escape(text: string): string {
  return printable(text.normalize())
    .replace(/[\\~^<>|\nµ±#$%&_{}]/g, (sign) => commands[sign] ?? `\\${sign}`)
    .replace(/-(?=-)/g, "-{}")
    .replace(/(?<=^|[[ ])-(?=\d+\.\d)/g, "$$-$$")
    .replace(unsupported, (sign) => `(U+${sign.codePointAt(0)?.toString(16).toUpperCase()})`);
}

/** In characters. A wider table has its cells broken into lines, and only then is it shrunk. */
const [pageWidth, cellWidth] = [110, 24];

/** A longer one would then outgrow the page. */
const mostBrokenRows = 16;

function brokenCell(text: string): string {
  const lines = wrap(text, cellWidth).split("\n").map(escape);
  if (lines.length === 1) return lines.join("");
  return `\\begin{tabular}[t]{@{}l@{}}${lines.join(" \\\\{}")}\\end{tabular}`;
}

function tableOf({ rows: [heading = [], ...rows], ...piece }: TablePiece, label: string): string {
  const caption = [piece.subject, piece.caption].filter(Boolean).join(" ");
  const cellOf =
    tableWidthOf([heading, ...rows]) > pageWidth && rows.length <= mostBrokenRows
      ? brokenCell
      : escape;
  // The braces keep a first cell that starts with [ or * from being read as part of the line break.
  const lineOf = (row: string[]): string => `    {}${row.map(cellOf).join(" & ")} \\\\`;
  return [
    "\\begin{table*}",
    "  \\centering\\small",
    `  \\caption{${escape(caption)}}`,
    `  \\label{tab:spectax-${label}}`,
    "  \\smallskip",
    "  \\sbox0{\\begin{tabular}" + `{${"l".repeat(heading.length)}}`,
    "    \\hline",
    lineOf(heading),
    "    \\hline",
    ...rows.map(lineOf),
    "    \\hline",
    "  \\end{tabular}}",
    "  \\ifdim\\wd0>\\linewidth \\resizebox{\\linewidth}{!}{\\usebox0}\\else \\usebox0 \\fi",
    "\\end{table*}",
  ].join("\n");
}

/** Those that are no details, each with its section's rank if that is higher. */
function tablesIn(pieces: Piece[], least = ranks.usual): (TablePiece & { rank: number })[] {
  return pieces
    .filter((piece) => rankOf(piece) >= ranks.usual)
    .flatMap((piece) => {
      const rank = Math.max(rankOf(piece), least);
      if (piece.kind === "section") return tablesIn(piece.pieces, rank);
      return piece.kind === "table" ? { ...piece, rank } : [];
    });
}

/** LaTeX can keep only so many tables waiting for a place. */
const mostWaiting = 16;

function tablesOf(outline: Piece[]): string[] {
  const all = tablesIn(outline);
  const headline = greatest(all, ({ rank }) => rank);
  if (!headline) return [];
  const inOrder = [{ ...headline, name: "headline" }, ...all.filter((each) => each !== headline)];
  const labels = new Set<string>();
  return inOrder.flatMap((piece, n) => {
    const label = unusedName(slugOf(piece.name ?? "table"), (each) => labels.has(each));
    labels.add(label);
    return [...(n > 0 && n % mostWaiting === 0 ? ["\\clearpage"] : []), tableOf(piece, label)];
  });
}

function commentsOf(view: View, outline: Piece[]): string {
  const remarks = allIn(outline).flatMap((piece) =>
    piece.kind === "section" && ["Warnings", "Notes"].includes(piece.heading) ? piece.pieces : [],
  );
  const lines = [...piecesOnRepeating(view), ...remarks].flatMap((piece) => {
    if (piece.kind === "paragraph") return piece.text;
    return piece.kind === "list" ? piece.items : piece.kind === "marked-code" ? piece.lines : [];
  });
  const usage =
    "Needs \\usepackage{graphicx}. \\input it in the preamble for the macros, and in the body for the tables.";
  return [usage, ...new Set(lines)]
    .map((comment) => `% ${printable(comment).replaceAll("\n", " ")}`)
    .join("\n");
}

/** \begin{document} sets this command to \relax. */
const endInPreamble =
  "\\expandafter\\ifx\\csname @nodocument\\endcsname\\relax\\else\\expandafter\\endinput\\fi";

export function render(view: View): string {
  const outline = outlineOf(view);
  const macros = Array.from(macrosIn(view), ([name, text]) => `\\gdef\\${name}{${escape(text)}}`);
  const parts = [commentsOf(view, outline), macros.join("\n"), endInPreamble, ...tablesOf(outline)];
  return `${parts.join("\n\n")}\n`;
}
