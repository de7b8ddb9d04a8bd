// What an outline is made of. Every format for people renders these, and chooses nothing itself.

import type { Table } from "../system/text.js";
import type { Drawing } from "./charts/draw.js";

export type Captioned = [caption: string, table: Table];

export interface TablePiece {
  kind: "table";
  /** Its label in a paper, before that is made plain. */
  name?: string;
  /** A sentence on what it is of, for a format that shows it without its section. */
  subject?: string;
  caption?: string;
  rows: Table;
}

export interface Chart {
  kind: "chart";
  /** Its file's, before that is made plain. */
  name: string;
  caption: string;
  drawing: Drawing;
  /** It is one of so many that a page does without it. */
  isSpare?: boolean;
}

/**
 * How much a reader needs a piece. A terminal has no appendix, and shows the most needed last,
 * where it stays in view. A paper has no details either.
 */
export const ranks = {
  appendix: 0,
  detail: 1,
  usual: 2,
  summary: 3,
  comparison: 4,
  trend: 5,
  answer: 6,
};

export type Piece = { rank?: number } & (
  | { kind: "section"; heading: string; pieces: Piece[]; isFolded?: boolean }
  | { kind: "paragraph"; text: string; opening?: string }
  | { kind: "list"; items: string[] }
  | TablePiece
  | { kind: "code"; listings: { title?: string; lines: string[] }[] }
  /** A line that starts with + or - is marked. */
  | { kind: "marked-code"; lines: string[] }
  | Chart
);

export const rankOf = ({ rank = ranks.usual }: Piece): number => rank;

export const paragraph = (text: string): Piece => ({ kind: "paragraph", text });
export const list = (items: string[]): Piece[] =>
  items.length > 0 ? [{ kind: "list", items }] : [];
export const answer = (opening: string, text: string): Piece => ({
  kind: "paragraph",
  opening,
  text,
});
export const tables = (name: string, all: Captioned[], subject?: string): Piece[] =>
  all.map(([caption, rows]) => ({ kind: "table", name, subject, caption, rows }));

export function chart(name: string, caption: string, drawing: Drawing): Chart {
  return { kind: "chart", name, caption, drawing };
}

/** A row's cells by their headings. A column that no row has a text for is left out. */
export type Row = Record<string, string | false | null | undefined>;

export function tableOf(rows: Row[]): Table {
  const headings = Object.keys(rows[0] ?? {}).filter((heading) =>
    rows.some((row) => typeof row[heading] === "string"),
  );
  return [headings, ...rows.map((row) => headings.map((heading) => row[heading] || ""))];
}

/** Nothing, if it has only its heading. */
export const captioned = (caption: string, rows: Table): Captioned[] =>
  rows.length > 1 ? [[caption, rows]] : [];

export const ranked = (rank: keyof typeof ranks, pieces: Piece[]): Piece[] =>
  pieces.map((piece) => ({ ...piece, rank: ranks[rank] }));

export function section(heading: string, pieces: Piece[], isFolded = false): Piece[] {
  return pieces.length > 0 ? [{ kind: "section", heading, pieces, isFolded }] : [];
}

/** Each piece that is needed that much, and those in it. */
export const allIn = (pieces: Piece[], least = ranks.appendix): Piece[] =>
  pieces
    .filter((piece) => rankOf(piece) >= least)
    .flatMap((piece) => [piece, ...(piece.kind === "section" ? allIn(piece.pieces, least) : [])]);
