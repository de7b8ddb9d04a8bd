import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { runBlock } from "../../dist/measure/blocks.js";
import { selectSuite } from "../../dist/plan/suites.js";
import { loadProbes, stateOfCell, traceAccesses } from "../../dist/prove/masked-accesses.js";
import { outputOf } from "../../dist/support/commands.js";
import { inProject } from "../../dist/support/paths.js";
import { d8With, describeWithEngine, inEngine, messagesIn } from "./engine.js";

const masking = "--spectre-index-masking";

/** The manual's table, as { probe: { tier: cell } }. */
function readCoverageTable() {
  const manual = readFileSync(inProject("docs", "index-masking.md"), "utf8");
  const [[, ...tiers], , ...rows] = /^\| Access .*(\n\|.*)+/m
    .exec(manual)[0]
    .split("\n")
    .map((line) => line.split(/ *\| */).slice(1, -1));
  const cellsOf = (cells) =>
    Object.fromEntries(tiers.map((tier, n) => [tier, cells[n]]).filter(([, cell]) => cell !== "-"));
  return Object.fromEntries(rows.map(([probe, ...cells]) => [probe, cellsOf(cells)]));
}

/** A cell as the manual would word it. */
function wordingOf(cell) {
  if (stateOfCell(cell) !== "on") return stateOfCell(cell) === "off" ? "**no**" : "unclear";
  return cell.accesses.every(({ file }) => file === "") ? "inline" : "builtin";
}

describeWithEngine("machine code: each cell of the manual's table", () => {
  const table = readCoverageTable();
  let on, off;
  before(async () => {
    const commands = [await d8With(masking), await d8With()];
    [on, off] = await Promise.all(
      commands.map((d8) => traceAccesses([...d8, "--single-threaded"])),
    );
  });

  test("the table lists every probe", () => {
    assert.deepEqual(Object.keys(table), [...new Set(on.map(({ probe }) => probe))]);
  });

  for (const [probe, expected] of Object.entries(table)) {
    test(probe, () => {
      const [rowOn, rowOff] = [on, off].map((cells) =>
        cells.filter((cell) => cell.probe === probe),
      );
      for (const { tier, reached } of [...rowOn, ...rowOff]) assert.ok(reached, `not in ${tier}`);
      assert.deepEqual(Object.fromEntries(rowOn.map((c) => [c.tier, wordingOf(c)])), expected);
      assert.deepEqual(
        rowOff.map(stateOfCell),
        rowOn.map(() => "off"),
      );
    });
  }
});

describeWithEngine("behaviour: with no bounds check, an access past the end", () => {
  const probes = [
    ...["Array read", "Array read, doubles", "Array write", "Array write, doubles"],
    ...["Typed array read", "Typed array read, resizable"],
    ...["Typed array write", "Typed array write, resizable", "DataView read", "DataView write"],
    ...["load", "store", "add", "exchange", "compareExchange"].map((op) => `\`Atomics.${op}\``),
    ...["String read", "String `charAt`", "String `charCodeAt`", "String `codePointAt`"],
  ];

  async function cellsOtherThan(expected, ...flags) {
    const d8 = await d8With("--spectre-omit-bounds-checks", ...flags);
    const script = [...loadProbes, inEngine("past-the-end.js"), "--", ...probes];
    const cells = messagesIn(await outputOf([...d8, ...script]));
    assert.equal(cells.length, (probes.length + 2) * 4);
    return cells.filter(({ reached, landsOnZero }) => !reached || landsOnZero !== expected);
  }

  test("lands on element 0 with masking", async () => {
    assert.deepEqual(await cellsOtherThan(true, masking), []);
  });

  test("does not without", async () => {
    assert.deepEqual(await cellsOtherThan(false), []);
  });
});

describeWithEngine("masking changes no result", () => {
  for (const flags of [[], ["--turbolev"]]) {
    test(`at awkward indices ${flags.join(" ")}`, async () => {
      const commands = [await d8With(masking, ...flags), await d8With(...flags)];
      const [on, off] = await Promise.all(
        commands.map((d8) => outputOf([...d8, ...loadProbes, inEngine("odd-indices.js")])),
      );
      assert.match(off, /^Array read, Turbofan, 63: true 7 /m);
      const [linesOn, linesOff] = [on.split("\n"), off.split("\n")];
      assert.equal(linesOn.length, linesOff.length);
      assert.deepEqual(
        linesOn.filter((line, n) => line !== linesOff[n]),
        [],
      );
    });
  }

  test("in Octane's 15 tests, by their own checks", async () => {
    const workload = selectSuite("octane", "paired");
    for (const work of workload.tests.flatMap(({ parts }) => Object.values(parts))) {
      // Enough to reach the optimising tiers, and NavierStokes' check.
      Object.assign(work, { warmup: 1, window: Math.ceil(work.window / 8) });
    }
    const [d8, entries] = [await d8With(masking), []];
    const bench = {
      workload,
      seed: 1,
      commands: new Map(["baseline", "control"].map((arm) => [arm, d8])),
      limits: { patience: 120_000 },
      history: [],
      record: (entry) => entries.push(entry),
      progress: { advance() {}, note() {} },
    };
    await runBlock(bench, 1);
    assert.deepEqual(
      entries.filter(({ type }) => type === "failure"),
      [],
    );
    assert.equal(new Set(entries.flatMap(({ test }) => test ?? [])).size, 15);
  });
});
