// Checks how many of the type guards in Octane's optimised code are poisoned.

import { rollups, sort } from "d3-array";
import { openD8 } from "../engines/d8.js";
import { selectSuite } from "../plan/suites.js";
import { outputOf } from "../support/commands.js";
import { Failure } from "../support/errors.js";
import { alignColumns, percent } from "../support/text.js";

const requiredShare = 0.95;

/** "dropped" is a guard that was counted as poisoned, and whose cmov was then left out. */
const guardLine = /^\[guard\] (\w+), (poisoned|unpoisoned|dropped), (.*)/gm;

export async function checkGuards(): Promise<void> {
  const flags = ["--spectre-pointer-poisoning", "--spectre-count-guards", "--single-threaded"];
  const { argv } = await (await openD8()).invoke(flags);
  let output = "";
  const octane = await selectSuite("octane", "official");
  for (const test of octane.tests) {
    output += await outputOf([...argv, ...octane.argumentsFor([test])]);
  }
  const guards = Array.from(output.matchAll(guardLine), ([, tier, fate, kind]) => {
    return { tier, fate, kind: kind ?? "" };
  });

  for (const tier of ["Maglev", "Turbofan"]) {
    const own = guards.filter((guard) => guard.tier === tier);
    const total = own.filter(({ fate }) => fate !== "dropped").length;
    const missed = own.filter(({ fate }) => fate !== "poisoned");
    const share = 1 - missed.length / total;
    const kinds = rollups(
      missed,
      ({ length }) => length,
      ({ kind }) => kind,
    );
    console.log(`${tier}: ${percent(share)} of ${total} guards are poisoned. The rest:`);
    console.log(alignColumns(sort(kinds, ([, n]) => -n).map(([kind, n]) => ["", kind, `${n}`])));
    if (!(share >= requiredShare)) throw new Failure(`that is below ${percent(requiredShare)}`);
  }
}
