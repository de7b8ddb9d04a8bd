import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse } from "../dist/analyse/results.js";
import { summaryTable } from "../dist/report/tables.js";
import { describeWarning } from "../dist/report/warnings.js";
import { findEffect, sittingOf } from "./support/records.js";

/** `times` is { test: { arm: ms } }. Arms that it omits take 100 ms. */
function blockOf(block, times, { finished = true, part = "p" } = {}) {
  const turns = Object.entries(times).flatMap(([test, arms]) =>
    Object.entries({ baseline: 100, control: 100, m: 100, ...arms }).map(([arm, ms]) => {
      const list = [ms].flat();
      return { type: "turns", block, test, arm, part, ms: list, iterations: list.map(() => 1) };
    }),
  );
  return finished ? [...turns, { type: "block-end", block }] : turns;
}

const resultOf = (entries, options) => analyse([{ sitting: sittingOf(options), entries }])[0];
const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-9, `${actual}`);

test("a suite's figure is the geometric mean of its tests, however long each takes", () => {
  const times = { A: { m: 121 }, B: { baseline: 9000, control: 9000, m: 9000 } };
  assertNear(findEffect(resultOf(blockOf(1, times), { tests: ["A", "B"] }), "m").overhead, 0.1);
});

test("a test's parts weigh equally", () => {
  const first = blockOf(1, { A: { m: 144 } }, { finished: false, part: "first" });
  const second = blockOf(1, { A: { baseline: 1, m: 1 } }, { part: "second" });
  assertNear(findEffect(resultOf([...first, ...second]), "m").overhead, 0.2);
});

test("one long turn counts in full", () => {
  const times = { A: { baseline: [10, 10, 10], m: [10, 10, 40] } };
  assertNear(findEffect(resultOf(blockOf(1, times)), "m").overhead, 1);
});

test("a score a fifth lower is an overhead of a quarter", () => {
  const scores = Object.entries({ baseline: 100, control: 100, m: 80 }).map(([arm, score]) => {
    return { type: "score", block: 1, test: "A", figure: "A", arm, score };
  });
  const result = resultOf([...scores, { type: "block-end", block: 1 }]);
  assertNear(findEffect(result, "m").overhead, 0.25);
});

test("an unfinished block is not mixed with its repeat in a later sitting", () => {
  const [result] = analyse([
    {
      sitting: sittingOf({ id: "1" }),
      entries: blockOf(1, { A: { m: 900 } }, { finished: false }),
    },
    { sitting: sittingOf({ id: "2" }), entries: blockOf(1, { A: { m: 110 } }) },
  ]);
  assert.equal(result.blocks, 1);
  assertNear(findEffect(result, "m").overhead, 0.1);
});

test("a failure in one arm leaves no figure from its survivors", () => {
  const failure = { type: "failure", block: 2, test: "B", arm: "m", kind: "crash", message: "" };
  const entries = [...blockOf(1, { A: { m: 110 }, B: { m: 110 } }), failure];
  const result = resultOf(entries, { tests: ["A", "B"] });
  for (const figure of [null, "B"]) {
    assert.equal(findEffect(result, "m", figure).overhead, null);
    assert.equal(findEffect(result, "m", figure).reason, "B failed in the m arm");
  }
  assertNear(findEffect(result, "m", "A").overhead, 0.1);
  assert.equal(findEffect(result, "control").overhead, 0);
});

test("a figure has the weakest proof of the sittings that gave it blocks", () => {
  const proofAfter = (...sittings) => {
    const files = sittings.map(([proof, entries], n) => {
      const sitting = sittingOf({ id: `${n}` });
      sitting.proofs[0].proof = proof;
      return { sitting, entries };
    });
    return findEffect(analyse(files)[0], "m").proof;
  };
  const block = blockOf(1, { A: {} });
  assert.equal(proofAfter(["unverified", block], ["verified", block]), "unverified");
  assert.equal(proofAfter(["verified", block], ["unverified", []]), "verified");
});

test("hosts are never pooled, and a copied sitting counts once", () => {
  const file = (id, host, m) => {
    return { sitting: sittingOf({ id, host }), entries: blockOf(1, { A: { m } }) };
  };
  const results = analyse([file("1", "x", 110), file("2", "y", 150), file("1", "x", 110)]);
  assert.deepEqual(
    results.map((result) => [result.blocks, findEffect(result, "m").overhead.toFixed(2)]),
    [
      [1, "0.10"],
      [1, "0.50"],
    ],
  );
});

test("an interval that includes zero is a bound, and a control that excludes it is a warning", () => {
  const entries = [99, 102, 100].flatMap((m, n) => blockOf(n, { A: { m, control: 110 + n } }));
  const result = resultOf(entries);
  assert.equal(summaryTable(result)[1].at(-1), "at most 4.2%");
  assert.match(result.warnings.map(describeWarning).join(), /control's interval excludes zero/);
});
