import { type Table, printable } from "../system/text.js";
import { outlineOf } from "./outline.js";
import { allIn, ranks } from "./pieces.js";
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

function tableOf([heading = [], ...rows]: Table, caption = ""): string {
  // The braces keep a first cell that starts with [ or * from being read as part of the line break.
  const lineOf = (row: string[]): string => `    {}${row.map(escape).join(" & ")} \\\\`;
  return [
    "\\begin{table*}",
    "  \\centering\\small",
    `  \\caption{${escape(caption)}}`,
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

/** For \input. It has the tables without the details, and the warnings and notes as comments. */
export function render(view: View): string {
  const outline = outlineOf(view);
  const remarks = allIn(outline)
    .flatMap((piece) =>
      piece.kind === "section" && ["Warnings", "Notes"].includes(piece.heading) ? piece.pieces : [],
    )
    .flatMap((piece) => (piece.kind === "list" ? piece.items : []));
  const comments = ["Needs \\usepackage{graphicx}.", ...new Set(remarks)].map(
    (comment) => `% ${printable(comment).replaceAll("\n", " ")}`,
  );
  const tables = allIn(outline, ranks.usual).flatMap((piece) =>
    piece.kind === "table" ? tableOf(piece.rows, piece.caption) : [],
  );
  return `${[comments.join("\n"), ...tables].join("\n\n")}\n`;
}
