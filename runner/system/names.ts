import { closest } from "fastest-levenshtein";
import { BadInput } from "./errors.js";

/** Returns the valid name that `given` spells, in any letter case. */
export function resolveName<Name extends string>(
  kind: string,
  given: string,
  valid: readonly Name[],
): Name {
  const byLowerCase = new Map(valid.map((name) => [name.toLowerCase(), name]));
  const wanted = given.trim().toLowerCase();
  const name = byLowerCase.get(wanted);
  if (name !== undefined) return name;
  throw new BadInput(describeUnknown(kind, given, valid));
}

export function describeUnknown(kind: string, given: string, valid: readonly string[]): string {
  const lowerCase = valid.map((name) => name.toLowerCase());
  const nearest = valid[lowerCase.indexOf(closest(given.trim().toLowerCase(), lowerCase))];
  return `unknown ${kind} "${given}". Did you mean "${nearest}"? The choices are: ${valid.join(", ")}`;
}

/** Looks up a table by a name in any letter case. */
export function lookUp<T>(kind: string, given: string, table: Readonly<Record<string, T>>): T {
  return table[resolveName(kind, given, Object.keys(table))] as T;
}

/** Splits "NAME=REST" at the first `separator`. */
export function splitOnce(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** A part of a file's name, whatever the text. */
export function slugOf(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 100) ?? "x";
}

/** The name itself if it is free, or else the first of name-2, name-3 and so on. */
export function unusedName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let n = 2; isTaken(candidate); n++) candidate = `${name}-${n}`;
  return candidate;
}
