// Numbers, lists and tables as text.

import { max } from "d3-array";
import { join as joinWords } from "shlex";

/** The first row is the heading. */
export type Table = string[][];

export function percent(fraction: number): string {
  const digits = (fraction * 100).toFixed(1);
  return `${digits === "-0.0" ? "0.0" : digits}%`;
}

export const countOf = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The first ten that differ, as examples of what may be thousands. */
export const someOf = (names: string[]): string[] => [...new Set(names)].slice(0, 10);

export const listOf = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

/** Quotes words so that a user can paste them into a shell. */
export const commandLine = (argv: string[]): string => joinWords(argv);

/** A name or an engine's error must not be able to drive the reader's terminal, or break a file. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ");

/** It parts no interval, and no number from its unit. Later lines stay whole, since they may be a command to copy. */
export function wrap(text: string, width: number): string {
  const [first = "", ...later] = text.split("\n");
  const lines: string[] = [];
  for (const word of first.split(/ (?!-?[\d.]+%?\]|[nµm]s\b|[KM]iB)/)) {
    const line = lines.pop();
    if (line === undefined) lines.push(word);
    else lines.push(...(line.length + word.length < width ? [`${line} ${word}`] : [line, word]));
  }
  return [...lines, ...later].join("\n");
}

export const tableWidthOf = (rows: Table): number =>
  max(alignColumns(rows).split("\n"), ({ length }) => length) ?? 0;

export function alignColumns(rows: Table): string {
  const widths = rows[0]?.map((_, column) => max(rows, (row) => row[column]?.length) ?? 0) ?? [];
  const lineOf = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return printable(rows.map((row) => lineOf(row).trimEnd()).join("\n"));
}

export function formatMilliseconds(ms: number): string {
  const size = Math.abs(ms);
  const [value, unit] = size < 1e-3 ? [ms * 1e6, "ns"] : size < 1 ? [ms * 1e3, "µs"] : [ms, "ms"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Of a function or an error. Lines and columns count from 1. */
export interface CodePlace {
  name: string;
  file: string;
  line: number;
  column: number;
}
