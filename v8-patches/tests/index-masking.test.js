import assert from "node:assert/strict";
import { before, test } from "node:test";
import { withTiers } from "../../dist/prove/probes.js";
import { stateOfCell, traceAccesses } from "../../dist/prove/x64/masked-accesses.js";
import { attempt, outputOf } from "../../dist/system/programs.js";
import { d8With, describeWithEngine, inEngine, messagesIn, readCoverage } from "./engine.js";

const masking = "--spectre-index-masking";
const loadProbes = withTiers("accesses.js");

/** A cell as the manual would word it. */
function wordingOf(cell) {
  if (stateOfCell(cell) !== "on") return stateOfCell(cell) === "off" ? "**no**" : "unclear";
  return cell.accesses.every(({ file }) => file === "") ? "inline" : "builtin";
}

describeWithEngine("machine code: each cell of the manual's table", () => {
  const table = readCoverage("index-masking.md");
  let on, off;
  before(async () => {
    const commands = [await d8With(masking), await d8With()];
    [on, off] = await Promise.all(
      commands.map((d8) =>
        traceAccesses([...d8, "--single-threaded", "--wasm-enforce-bounds-checks"]),
      ),
    );
  });

  test("the table lists every probe", () => {
    assert.deepEqual(Object.keys(table), [...new Set(on.map(({ probe }) => probe))]);
  });

  test("a 64-bit memory is masked with guard regions too, and a 32-bit one has no check", async () => {
    const cells = await traceAccesses(await d8With(masking), [
      "Memory read, 64-bit",
      "Memory read",
    ]);
    assert.deepEqual(cells.map(wordingOf), ["inline", "inline", "**no**", "**no**"]);
  });

  for (const [probe, expected] of Object.entries(table)) {
    test(probe, () => {
      const [rowOn, rowOff] = [on, off].map((cells) =>
        cells.filter((cell) => cell.probe === probe),
      );
      for (const { tier, reached } of [...rowOn, ...rowOff]) assert.ok(reached, `not in ${tier}`);
      assert.deepEqual(Object.fromEntries(rowOn.map((c) => [c.tier, wordingOf(c)])), expected);
      assert.deepEqual(
        rowOff.map((cell) => stateOfCell(cell)),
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

  test("goes through null at a constant index, even index 0 of an empty array", async () => {
    for (const tier of ["Maglev", "Turbofan"]) {
      const source = `tiers.compile("${tier}", (a) => a[0], (f) => f([7].slice()))([7].slice(1))`;
      // A DCHECK build's assertion would catch the null first.
      const d8 = await d8With("--spectre-omit-bounds-checks", masking, "--no-debug-code");
      const { stderr } = await attempt([...d8, ...withTiers(), "-e", source]);
      assert.match(stderr, /SEGV_MAPERR 0{11}[\da-f]$/m, tier);
    }
  });

  test("does not without", async () => {
    // With DCHECKs, V8's own assertions catch the access.
    if (process.env.SPECTAX_DCHECKS) await assert.rejects(cellsOtherThan(false), /SIGTRAP/);
    else assert.deepEqual(await cellsOtherThan(false), []);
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
});
