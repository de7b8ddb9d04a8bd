import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "d3-array";
import { randomNormal } from "d3-random";
import { judgeAgainst } from "../dist/analyse/limit.js";
import { analyse, headlineEffects } from "../dist/analyse/results.js";
import { armNameOf, mixesOf } from "../dist/study/designs.js";
import { seededRandom } from "../dist/system/random.js";
import { findEffect, sittingOf } from "./support/records.js";

const mitigations = ["a", "b", "c"];

/** In log ratio a costs 0.1, b 0.2 and c nothing; a and b together cost 0.05 less than that. */
function trueCost(arm) {
  const [a, b] = ["a", "b"].map((name) => arm.split("+").includes(name));
  return 0.1 * a + 0.2 * b - 0.05 * (a && b);
}

function simulate(design, noise, cost = trueCost, extra = []) {
  const arms = [
    "control",
    ...mixesOf(
      mitigations.map((name) => ({ name })),
      design,
    ).map(armNameOf),
  ];
  const entries = Array.from({ length: 10 }, (_, block) => [
    ...arms.map((arm) => {
      return {
        type: "turns",
        block,
        test: "A",
        arm,
        iterations: [1],
        ms: [Math.exp(cost(arm) + noise())],
      };
    }),
    { type: "block-end", block },
  ]);
  return analyse([
    { sitting: sittingOf({ mitigations, design }), entries: [...entries.flat(), ...extra] },
  ])[0];
}

const noiseOf = (seed) => randomNormal.source(seededRandom(seed))(0, 0.02);
const partsOf = ({ effects }) =>
  effects.filter(({ test, kind }) => test === null && ["step", "interaction"].includes(kind));

for (const [design, expected] of Object.entries({
  alone: [0.1, 0.2, 0, -0.05],
  ladder: [0.1, 0.15, 0],
  "leave-one-out": [0.05, 0.15, 0, 0.05],
  full: [0.1, 0.2, 0, -0.05, 0, 0, 0],
})) {
  test(`${design}: the parts are the true ones, and account for the total even in noise`, () => {
    const exact = partsOf(simulate(design, () => 0));
    assert.deepEqual(
      exact.map(({ overhead }) => Math.round(Math.log1p(overhead) * 1e9) / 1e9 + 0),
      expected,
    );

    const result = simulate(design, noiseOf(design));
    const total = Math.log1p(findEffect(result, "total").overhead);
    assert.ok(
      Math.abs(sum(partsOf(result), ({ overhead }) => Math.log1p(overhead)) - total) < 1e-12,
    );
    assert.ok(Math.abs(sum(partsOf(result), ({ share }) => share.value) - 1) < 1e-12);
  });
}

test("a share's interval covers 95% of the time", (t) => {
  const noise = noiseOf("shares");
  const hits = sum(Array(1000).keys(), () => {
    const { low, high } = findEffect(simulate("alone", noise), "a").share;
    return low <= 0.4 && 0.4 <= high;
  });
  t.diagnostic(`${hits} of 1000`);
  assert.ok(hits >= 929 && hits <= 971, `${hits}`);
});

test("there are no shares of a total that may be zero, or that failed", () => {
  assert.equal(
    findEffect(
      simulate("alone", noiseOf("zero"), () => 0),
      "a",
    ).share,
    null,
  );
  const crash = { type: "failure", block: 11, test: "A", arm: "a+b+c" };
  const result = simulate("alone", noiseOf("crash"), trueCost, [crash]);
  assert.equal(findEffect(result, "a").share, null);
  assert.equal(findEffect(result, "interaction").overhead, null);
});

test("a limit is exceeded by any interval, and met only by all", () => {
  const effects = headlineEffects(simulate("alone", noiseOf("limit")));
  const verdictAt = (limit, more = []) => judgeAgainst(limit, [...effects, ...more]).verdict;
  assert.deepEqual(
    [0.2, 0.284, 0.35].map((limit) => verdictAt(limit)),
    ["above", "undecided", "below"],
  );
  assert.equal(verdictAt(0.35, [{ low: null, high: null }]), "undecided");
});
