import assert from "node:assert/strict";
import { test } from "node:test";
import { reportOn, spectax } from "./support/cli.js";
import { folderWith, syntheticSitting } from "./support/synthetic.js";

const ofD8 = (options) =>
  syntheticSitting({ name: "a", costs: { "index-masking": 0.2 }, noise: 1e-5, ...options });
const ofOther = (options) =>
  ofD8({ engine: "spidermonkey", costs: { "index-masking": 0.1 }, ms: 300, hour: 1, ...options });

test("10% of a baseline three times as slow is 30% of d8's", async () => {
  const folder = folderWith(ofD8(), ofOther());
  const { addedTimes } = await reportOn(folder);
  assert.deepEqual(
    addedTimes.map(({ engine, own, baselineRatio, onD8 }) => [
      engine,
      ...[own.overhead, baselineRatio, onD8.overhead].map((n) => n.toFixed(2)),
    ]),
    [
      ["d8", "0.20", "1.00", "0.20"],
      ["spidermonkey", "0.10", "3.00", "0.30"],
    ],
  );
  const { stdout } = await spectax(["report", folder]);
  assert.match(stdout, /^spidermonkey 0\.0 +index-masking +10\.0% .* 3\.0 +30\.0% /m);
});

for (const [difference, options] of [
  ["on another machine", { name: "b" }],
  ["in tests that d8 did not run", { tests: ["A", "C"] }],
]) {
  test(`an engine ${difference} is not set beside d8`, async () => {
    const { addedTimes } = await reportOn(folderWith(ofD8(), ofOther(options)));
    assert.deepEqual(addedTimes, []);
  });
}
