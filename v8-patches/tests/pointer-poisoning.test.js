import assert from "node:assert/strict";
import { before, test } from "node:test";
import { stateOfGuards, traceGuards } from "../../dist/prove/poisoned-accesses.js";
import { d8With, describeWithEngine, readCoverage } from "./engine.js";

const wordings = { on: "yes", off: "**no**", unclear: "in part" };

describeWithEngine("poisoning: each cell of the manual's table", () => {
  const table = readCoverage("pointer-poisoning.md");
  let on, off;
  before(async () => {
    const commands = [await d8With("--spectre-pointer-poisoning"), await d8With()];
    [on, off] = await Promise.all(commands.map((d8) => traceGuards([...d8, "--single-threaded"])));
  });

  test("the table lists every probe", () => {
    assert.deepEqual(Object.keys(table), [...new Set(on.map(({ probe }) => probe))]);
  });

  for (const [probe, expected] of Object.entries(table)) {
    test(probe, () => {
      const [rowOn, rowOff] = [on, off].map((cells) => cells.filter((c) => c.probe === probe));
      for (const { tier, reached } of [...rowOn, ...rowOff]) assert.ok(reached, `not in ${tier}`);
      const found = rowOn.map((cell) => [cell.tier, wordings[stateOfGuards(cell)]]);
      assert.deepEqual(Object.fromEntries(found), expected);
      for (const cell of rowOff) assert.equal(stateOfGuards(cell), "off", cell.tier);
    });
  }
});
