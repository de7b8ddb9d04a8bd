// Finds the number that the user meant in a line that a program printed, or says why it cannot.

import { stripVTControlCharacters } from "node:util";
import { hashOf } from "../system/hash.js";

export interface Match {
  line: string;
  found: RegExpMatchArray;
}

export interface Figure {
  line: string;
  /** As it was printed. */
  number: string;
  unit: string;
  /** A hash of the words before it, which tells kinds of line apart. */
  label: string;
}

/** Characters on each side of a figure. */
const shown = 100;

/** The last counts, since programs print their progress first. */
export function lastMatchIn(printed: string, pattern: string): Match | undefined {
  for (const line of new Set([stripVTControlCharacters(printed), printed])) {
    const all = [...line.matchAll(new RegExp(pattern, "dg"))];
    const found = all.findLast(([, group]) => group !== undefined);
    if (found) return { line, found };
  }
  return undefined;
}

const plainNumber = /(?:\d+(?:\.\d+)?|(?<![.\w])\.\d+)(?:e[+-]?\d+)?/gi;
const groupedNumber = /^[1-9]\d{0,2}([,_'’ \u00a0\u202f])\d{3}(?:\1\d{3})*(?:\.\d+)?(?!\d)/;

type Span = [start: number, end: number];

/** Of the whole number, of which the pattern's group may have only some digits. */
function spanOf({ line, found }: Match): Span | undefined {
  const group = found[1] ?? "";
  const [groupStart = 0, groupEnd = 0] = found.indices?.[1] ?? [];
  const start = groupEnd - group.trimStart().length;
  const [grouped, separator = ""] = groupedNumber.exec(line.slice(start)) ?? [];
  const spans: Span[] =
    grouped && group.trim().slice(0, -1).includes(separator)
      ? [[start, start + grouped.length]]
      : Array.from(line.matchAll(plainNumber), ({ index, 0: text }) => [
          index,
          index + text.length,
        ]);
  const [own, other] = spans.filter(([from, to]) => from < groupEnd && to > groupStart);
  const isAlone = own && !other && own[0] <= start && !/\d/.test(line.slice(own[1], groupEnd));
  return isAlone ? own : undefined;
}

/** A match, with the line cut around its number. */
interface Cut {
  before: string;
  number: string;
  after: string;
  /** The pattern, without its classes and counts. */
  literal: string;
  /** The pattern spells out what is this far before the number, or after it. */
  spells(offset: number): boolean;
}

function cutOf({ line, found }: Match, [start, end]: Span, pattern: string): Cut {
  const literal = pattern.replace(/\[[^\]]*\]|\{[^}]*\}/g, "");
  const [matchStart = 0, matchEnd = 0] = found.indices?.[0] ?? [];
  const hasWildcard = /(?<!\\)\.[*+]/.test(literal);
  return {
    before: line.slice(Math.max(start - shown, 0), start),
    number: line.slice(start, end),
    after: line.slice(end, end + shown),
    literal,
    spells: (offset) =>
      !hasWildcard && (offset < 0 ? start + offset >= matchStart : end + offset <= matchEnd),
  };
}

/** Columns with commas or spaces between them can look like one number. */
function mayBeLonger({ before, number, after, literal, ...cut }: Cut): boolean {
  const isColumn = (mark: string): boolean =>
    literal.includes(`${mark}(`) || literal.includes(`)${mark}`);
  const left = /(?<![\w,])\d+(?:[,_'’\u00a0\u202f]\d{3})*([,_'’\u00a0\u202f])$/.exec(before)?.[1];
  const right = /^([,_'’\u00a0\u202f])\d/.exec(after)?.[1];
  const isThousands = /^\d{3}(\.|$)/.test(number);
  return [
    /\d\.$/.test(before) || /^\.\d/.test(after),
    left && !isColumn(left) && (isThousands || !number.includes(".")),
    right && !isColumn(right) && !number.includes(".") && !before.endsWith(right),
    isThousands && /(?<![\w.])\d{1,3} $/.test(before) && !cut.spells(-2),
    /^\d{1,3}$/.test(number) && /^ \d{3}(?!\d)/.test(after) && !cut.spells(2),
  ].some(Boolean);
}

const isPartOfDuration = ({ before, number, after }: Cut): boolean =>
  [
    /(?<![\w.])0*[1-9]\d*(h|m|min) ?(0+m ?)?$/.test(before) && /^ ?(m|min|s)\b/.test(after),
    /(?<![\w.])0*[1-9]\d*s ?$/.test(before) && /^ ?ms\b/.test(after),
    /(?<![\w.])0*[1-9][\d:]*:$/.test(before) && /^\d\d(\.|$)/.test(number),
    !number.includes(".") &&
      /^(:\d\d(?!\d)|h ?\d+m|m(in)? ?[\d.]+ ?s\b|s ?[\d.]+ ?ms\b)/.test(after),
  ].some(Boolean);

function doubtAbout(cut: Cut): string | undefined {
  if (mayBeLonger(cut))
    return "may be a part of a longer number. Put all of that in the group, or what is beside it in the pattern";
  if (isPartOfDuration(cut)) return "is one part of a duration. Have it printed in one unit";
  const sign = /(?:^|[\s=(])([-−<])$/.exec(cut.before)?.[1];
  return sign === undefined || cut.literal.includes(sign) ? undefined : `follows a ${sign}`;
}

/** The word after it, or else one in brackets before it, as in "latency (usec): 902". */
const unitOf = ({ before, after }: Cut): string =>
  /^\s*((?:[kKMGT] )?[\p{L}%][\p{L}/]*)/u.exec(after)?.[1] ??
  /[([]([\p{L}/]+)[)\]][^()[\]]*$/u.exec(before)?.[1] ??
  "";

export function figureIn(match: Match, pattern: string): Figure & { value: number } {
  const { line: whole, found } = match;
  const [at = 0] = found.indices?.[1] ?? [];
  const line = whole.slice(Math.max(at - shown, 0), at + shown).trim();
  const refuse = (why: string): never => {
    throw new Error(`its figure, "${found[1]?.slice(0, 80)}" in "${line}", ${why}`);
  };
  const cut = cutOf(match, spanOf(match) ?? refuse("is no positive number"), pattern);
  const { before, number } = cut;
  const value = Number(number.replace(/[^\d.e+-]/gi, ""));
  const doubt = value > 0 && value < Infinity ? doubtAbout(cut) : "is no positive number";
  if (doubt) refuse(doubt);
  const unit = unitOf(cut);
  const words = before.replace(`(${unit})`, "").replace(/\d ?\p{L}*|\P{L}/gu, "");
  const label = hashOf(words).slice(0, 8);
  return { line, number, unit, label, value };
}
