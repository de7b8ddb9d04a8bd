import assert from "node:assert/strict";
import { before, test } from "node:test";
import { loadsAhead, stateOfGuards, traceGuards } from "../../dist/prove/x64/poisoned-accesses.js";
import { d8With, describeWithEngine, readCoverage } from "./engine.js";

const traced = async (...flags) => traceGuards([...(await d8With(...flags)), "--single-threaded"]);

function wordingOf(cell) {
  const state = stateOfGuards(cell);
  if (state === "on") return loadsAhead(cell) ? "value" : "pointer";
  return state === "off" ? "**no**" : "in part";
}

let plain;

for (const name of ["pointer-poisoning", "load-poisoning"]) {
  describeWithEngine(`${name}: each cell of the manual's table`, () => {
    const table = readCoverage(`${name}.md`);
    let on, off;
    before(async () => {
      [on, off] = await Promise.all([traced(`--spectre-${name}`), (plain ??= traced())]);
    });

    test("the table lists every probe", () => {
      assert.deepEqual(Object.keys(table), [...new Set(on.map(({ probe }) => probe))]);
    });

    for (const [probe, expected] of Object.entries(table)) {
      test(probe, () => {
        const [rowOn, rowOff] = [on, off].map((cells) => cells.filter((c) => c.probe === probe));
        for (const { tier, reached } of [...rowOn, ...rowOff]) assert.ok(reached, `not in ${tier}`);
        const found = rowOn.map((cell) => [cell.tier, wordingOf(cell)]);
        assert.deepEqual(Object.fromEntries(found), expected);
        for (const cell of rowOff) assert.equal(stateOfGuards(cell), "off", cell.tier);
      });
    }
  });
}
