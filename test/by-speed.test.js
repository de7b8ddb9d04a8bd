import assert from "node:assert/strict";
import { test } from "node:test";
import { mean, range } from "d3-array";
import { randomNormal } from "d3-random";
import { analyse } from "../dist/analyse/results.js";
import { renderReport } from "../dist/report/index.js";
import { seededRandom } from "../dist/system/random.js";
import { findEffect, sittingOf } from "./support/records.js";

function resultOf(blocks, timesIn) {
  const entries = range(blocks).flatMap((block) => [
    ...Object.entries(timesIn(block)).map(([arm, ms]) => {
      return { type: "turns", block, test: "A", arm, iterations: [1], ms: [ms] };
    }),
    { type: "block-end", block },
  ]);
  return analyse([{ sitting: sittingOf(), entries }])[0];
}

const hiddenByLoad = (block) =>
  block % 2 ? { baseline: 15, control: 15, m: 16.5 } : { baseline: 10, control: 10, m: 13 };

test("a cost that load hides is shown for the faster and the slower blocks", async () => {
  const text = await renderReport("text", [resultOf(10, hiddenByLoad)]);
  assert.match(text, /Slower half \(by 50\.0%\).*\nm +30\.0% \[.*\] +10\.0% \[.*\] +-1\.00\n/);
});

test("too few blocks are not split", () => {
  assert.equal(findEffect(resultOf(5, hiddenByLoad), "m").bySpeed, null);
});

test("the baseline's own luck does not pass for a dependence", () => {
  const normal = randomNormal.source(seededRandom("luck"))(0, 0.05);
  const luck = () => Math.exp(normal());
  const lucky = () => ({ baseline: luck(), control: luck(), m: 1.2 * luck() });
  const correlations = range(200).map(
    () => findEffect(resultOf(10, lucky), "m").bySpeed.correlation,
  );
  assert.ok(Math.abs(mean(correlations)) < 0.08);
});
