// What reports make of tenants, from records whose truth is known.

import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse } from "../dist/analyse/results.js";
import { flushingOfKernel } from "../dist/engines/tenants/dispatcher.js";
import { report } from "../dist/index.js";
import { renderEnding } from "../dist/report/ending.js";
import { renderReport, viewOf } from "../dist/report/index.js";
import { metricOfLength, metricsIn, requestLengths } from "../dist/study/plan.js";
import { findStudy } from "../dist/study/study-file.js";
import { scratchFile, spectax } from "./support/cli.js";
import { folderWith, syntheticSitting } from "./support/synthetic.js";

/** A call takes 0.1 ms and a round trip 0.01. Isolation adds a time, and hardening a share. */
function sittingOfTenants({
  count = 16,
  isolationMs = 0.05,
  hardening = 0.1,
  flushing = "on",
  order = ["site-isolation", "ssbd"],
}) {
  const { sitting, entries } = syntheticSitting({
    ...{ name: "a", suite: "script", tests: ["x.js"], design: "full", hour: count },
    costs: Object.fromEntries(order.map((name) => [name, 0])),
    settings: { tenants: { count, flushing } },
  });
  sitting.plan.metrics = metricsIn({ time: "ms a request", memory: "MiB a tenant" });
  const measured = entries.flatMap((entry) => {
    if (entry.type !== "turns") return entry;
    const { block, test, arm } = entry;
    const [isApart, isHardened] = [arm.includes("site-isolation"), arm.includes("ssbd")];
    const luck = entry.ms[0] / 100;
    const msOf = (calls) =>
      luck * (0.01 + isApart * isolationMs + calls * 0.1 * (1 + isHardened * hardening));
    const sample = (metric, value) => ({ type: "sample", block, test, arm, metric, value });
    return [
      { ...entry, ms: [msOf(1)] },
      sample("memory", luck * (isApart ? 5 : 4)),
      ...requestLengths.map((calls) => sample(metricOfLength(calls), msOf(calls))),
    ];
  });
  return { sitting, entries: measured };
}

const breakEvenOf = async (options) =>
  JSON.parse(await renderReport("json", analyse([sittingOfTenants(options)]))).studies[0].breakEven;

test("they break even where what isolation adds to a request is what hardening adds", async () => {
  const { value, low, high, cheaperIfShort, cheaperIfLong } = await breakEvenOf({});
  // Five calls and the round trip.
  assert.ok(low < 0.51 && 0.51 < high && high - low < 0.1, `${value} [${low}, ${high}]`);
  assert.deepEqual([cheaperIfShort, cheaperIfLong], ["ssbd", "site-isolation"]);
});

test("the length does not depend on which of the two is named first", async () => {
  for (const order of [
    ["site-isolation", "ssbd"],
    ["ssbd", "site-isolation"],
  ]) {
    const { value } = await breakEvenOf({ order, hardening: 1 });
    assert.equal(value.toFixed(2), "0.06");
  }
});

test("no length is given beyond those that were measured", async () => {
  const { value, low, high, cheaperIfLong } = await breakEvenOf({ isolationMs: 5 });
  assert.deepEqual([value, low, high, cheaperIfLong], [null, null, null, "ssbd"]);
});

test("the report ends with one decision for all numbers of tenants", async () => {
  const files = [{ count: 256, isolationMs: 5 }, { count: 1 }].map(sittingOfTenants);
  const text = await renderReport("text", analyse(files));
  const decision = text.slice(text.indexOf("Isolated or hardened: x.js on d8"));
  assert.match(
    decision,
    /^1 +request +110 µs +160 µs +120 µs +170 µs +hardening, by 2[45]\.\d% ±0\.\d$/m,
  );
  assert.match(decision, /^ +memory +[34][.\d]* MiB .* hardening, by (19|20)\.\d%/m);
  assert.match(
    decision,
    /^1 +5\d\d µs \[.*\], and isolation is cheaper above that\n256 +no length from 10 µs to 25.6 ms/m,
  );
  assert.match(decision, /cleared the branch predictors/);
  const without = analyse([sittingOfTenants({ flushing: "off" })]);
  assert.match(await renderReport("text", without), /cannot clear the branch predictors/);
});

test("a run ends with the decision, on one screen", () => {
  const files = [
    { count: 256, isolationMs: 5 },
    { count: 1, hardening: 1 },
  ].map(sittingOfTenants);
  const ending = renderEnding(viewOf(analyse(files)), 80);
  assert.match(
    ending.replaceAll("\n", " "),
    /^For x\.js on d8, on Zen 3, isolation was cheaper in time in 1 of 2 cases, and hardening in 1\. Hardening was cheaper in memory\. In 1 of 2 cases, .* over about (59|60)[.\d]* µs\./,
  );
  assert.match(ending, /^1 +request .* isolation, by 2[34]\.\d%/m);
  assert.match(ending, /^(.{0,80}\n){1,21}$/);
});

test("a limit names its metric, and report applies it", async () => {
  const folder = folderWith(sittingOfTenants({}));
  const judged = (limit) =>
    spectax(["report", folder, "--format", "json", "--max-overhead", limit]);
  const [below, above, unknown] = await Promise.all(
    ["60%,memory=30,5%", "60%, Memory=20%", "p99=5%"].map(judged),
  );
  assert.deepEqual([below.status, above.status, unknown.status], [0, 4, 2]);
  assert.equal(JSON.parse(above.stdout).version, 1);
  assert.match(above.stderr, /60%: below.*\n.*20% on memory: above \(site-isolation 2[45]/);
  assert.match(unknown.stderr, /only time and memory. --metrics/);
  await assert.rejects(report([folder], { "max-overhead": "10%" }), { verdict: "above" });
});

test("with a script, isolate-or-harden is of its tenants", () => {
  const partsOf = (options) =>
    findStudy("isolate-or-harden", options).parts.map(({ engine, fields }) => [
      engine,
      fields.tenants,
    ]);
  assert.deepEqual(partsOf({ script: "x.js" }), [
    ["d8", 1],
    ["d8", 16],
    ["d8", 256],
  ]);
  assert.deepEqual(partsOf({ script: "x.js", tenants: 8 }), [["d8", 8]]);
});

test("what cannot have tenants or further metrics is refused by name", async () => {
  const [called, whole] = ["function run() {}", "print(1)"].map((text) =>
    scratchFile("x.js", text),
  );
  const onNode = (...args) => [...args, "--engine", "node", "--mitigation"];
  for (const [args, status, message] of [
    [onNode("run", "--tenants", "2").concat("jitless"), 2, /give one with --script/],
    [onNode("run", "--script", whole, "--tenants", "2").concat("jitless"), 2, /must export/],
    [onNode("run", "--script", whole, "--metrics", "tail").concat("jitless"), 2, /tail cannot be/],
    [onNode("run", "--script", called).concat("site-isolation"), 1, /only with --tenants/],
    [
      onNode("profile", "--script", called, "--tenants", "2").concat("jitless"),
      2,
      /drop --tenants/,
    ],
    [["run", "--metrics", "tails"], 2, /"tails"/],
  ]) {
    const outcome = await spectax(args);
    assert.equal(outcome.status, status, outcome.stderr);
    assert.match(outcome.stderr, message);
  }
});

test("the kernel's flush between processes is used where a process can ask for it", () => {
  const on = (spectreV2, own) =>
    flushingOfKernel((path) =>
      path.startsWith("/sys") ? spectreV2 : `SpeculationIndirectBranch:\t${own}\n`,
    );
  const conditional = "Mitigation: Retpolines; IBPB: conditional; STIBP: disabled";
  assert.deepEqual(
    [
      on(conditional, "conditional enabled"),
      on(conditional.replace("disabled", "conditional"), "conditional enabled"),
      on(conditional, "conditional force disabled"),
      on("Mitigation: Retpolines, IBPB: always-on", "always disabled"),
      on("Vulnerable; IBPB: disabled", "always enabled"),
      on(null, ""),
    ],
    ["on", "with-stibp", "always", "always", "off", "off"],
  );
});
