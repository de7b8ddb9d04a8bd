// The notes of a plan that the analysis reads back. They are part of the records' format.

import type { Plan } from "./format.js";

export const againstAllNote = "Each step is on top of all the other mitigations.";

export const subsetNote = (chosen: number, all: number, of: "tests" | "loads"): string =>
  `This is ${chosen} of ${all} ${of}.`;

/** Such as "3 of 15 tests", unless the plan has the whole suite. */
export function subsetIn({ notes }: Plan): string | undefined {
  return notes.flatMap(
    (note) => /^This is (\d+ of \d+ (?:tests|loads))\.$/.exec(note)?.[1] ?? [],
  )[0];
}
