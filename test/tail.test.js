// Cold calls and percentiles, on a scripted clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { editionOf } from "../dist/analyse/edition.js";
import { renderReport } from "../dist/report/index.js";
import { identityOf } from "../dist/study/facts.js";
import { measureScript, prelude, prepareScript } from "./support/script.js";

/** `source` gives the milliseconds of a call. */
const measure = (source, { readingMs = 1e-6, ...options } = {}) =>
  measureScript(
    { "x.js": `${prelude} let n = 0; function run() { globalThis.advanceClock?.(${source}) }` },
    { metrics: ["tail"], clock: { readingMs }, ...options },
  );

const stepIn = ({ effects }, metric) =>
  effects.find((each) => each.kind === "step" && each.test === null && each.metric === metric);

const percentsIn = (result, ...metrics) =>
  metrics.map((metric) => Math.round(Math.abs(10 * stepIn(result, metric).overhead)) * 10);

test("one call in fifty that is ten times slower shows in p99, and not in p50", async () => {
  const options = { "max-overhead": "p50=5%,p99=50%", blocks: 2 };
  const result = await measure("K > 1 && ++n % 50 === 0 ? 1 : 0.1", options);
  assert.deepEqual(percentsIn(result, "time", "p50", "p99"), [20, 0, 900]);
  assert.match(result.verdict, /on p50: below.*\n.*on p99: above/);
  assert.match(await renderReport("html", [result]), /The time of a call in x.js, by percentile/);
});

test("a percentile with too few calls has no figure, and says so", async () => {
  const result = await measure("50 * K");
  assert.deepEqual(percentsIn(result, "p50"), [100]);
  const { overhead, reason } = stepIn(result, "p99");
  assert.equal(overhead, null);
  assert.match(reason, /too few calls: p99 needs 1000 in a block, and x.js had time for 20$/);
});

test("nor has one that the clock would blur", async () => {
  const result = await measure("0.2 * K", { readingMs: 0.1 });
  assert.match(stepIn(result, "p50").reason, /too short for the engine's clock/);
});

test("the first call and the warm-up are timed apart from each other, and from warm code", async () => {
  const source = "++n === 1 ? 5 * K : n < 500 ? 1 + (K - 1) / 2 : 1";
  const work = { warmup: 600, window: 50 };
  const result = await measure(source, { metrics: ["start"], work });
  assert.deepEqual(percentsIn(result, "first-call", "warm-up", "time"), [100, 50, 0]);
});

test("further metrics make another plan, of the same edition", async () => {
  const planWith = async (metrics) =>
    (await prepareScript({ "x.js": "function run() {}" }, { metrics })).job.plan;
  const [plain, both] = [await planWith(["time"]), await planWith(["tail", "start"])];
  assert.equal(editionOf(both).name, editionOf(plain).name);
  assert.notEqual(identityOf(both), identityOf(plain));
  assert.equal(plain.extras, undefined);
});
