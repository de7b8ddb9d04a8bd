// The one screen that ends a run.

import assert from "node:assert/strict";
import { test } from "node:test";
import { groups } from "d3-array";
import { analyse } from "../dist/analyse/results.js";
import { readAllRecords } from "../dist/records/folder.js";
import { renderEnding } from "../dist/report/ending.js";
import { renderReport, viewOf } from "../dist/report/index.js";
import { inProject } from "../dist/system/paths.js";
import { cpus, probedSitting, syntheticSitting } from "./support/synthetic.js";

const endingOf = (...files) => renderEnding(viewOf(analyse(files)), 80);
const three = { "index-masking": 0.05, "pointer-poisoning": 0.1, "call-fence": 0.02 };

test("it has the answer, one table, and why a row has no figure", () => {
  const costs = { "index-masking": 0.25, ssbd: null };
  assert.equal(
    endingOf(syntheticSitting({ name: "a", costs, noise: 0 })),
    `In octane on d8, on Zen 3, index-masking costs 25.0% [25.0%, 25.0%] more time.

The control compares two identical engines.
Mitigation     Overhead  95% interval    Proof
index-masking  25.0%     [25.0%, 25.0%]  verified
ssbd           n/a                       unavailable
control        0.0%      [0.0%, 0.0%]

Warnings
- ssbd is unavailable (synthetic)
`,
  );
});

test("each study of the reference records ends within 80 columns, and in a screen's lines", () => {
  const results = analyse(readAllRecords(inProject("reports", "reference")));
  const runs = groups(results, ({ host, plan, arguments: given }) =>
    JSON.stringify([host.id, given, plan.engine.hash, plan.settings.tenants && plan.tests[0].name]),
  );
  assert.ok(runs.length > 20);
  for (const [, own] of runs) {
    const ending = renderEnding(viewOf(own), 80);
    assert.match(ending, /^(.{0,80}\n){1,26}$/);
    assert.equal(ending.match(/^.* {2}(95% interval|Cheaper)( {2}.*)?$/gm).length, 1, ending);
  }
});

test("a ladder shows its subtotals, which a paper has as a macro", async () => {
  const file = syntheticSitting({ name: "a", costs: { ...three, ssbd: 0.3 }, noise: 0 });
  assert.match(endingOf(file), /^\+ call-fence +2\.0% .* verified +17\.8%$/m);
  assert.match(await renderReport("tex", analyse([file])), /TotalToCallFence\{17\.8\\%\}/);
});

test("a ladder keeps its proofs, however wide its intervals are", () => {
  const file = syntheticSitting({
    name: "a",
    costs: { ...three, ssbd: 0.3 },
    noise: 0.2,
    blocks: 2,
  });
  assert.match(endingOf(file), /^\+ call-fence .* verified +at most \d{2,}/m);
});

test("many machines have a row each, for the mitigations that they all have", () => {
  const files = ["zen2", "zen3", "zen4"].map((name) => {
    const costs = { ...three, ssbd: name === "zen4" ? null : 0.3 };
    return probedSitting({ name, cpu: cpus[name], costs, noise: 0 });
  });
  const ending = endingOf(...files);
  assert.match(ending, /^On AMD CPUs from 2019 to 2022, the cost persists/);
  assert.match(
    ending,
    /Each row is for the total of index-masking, pointer-poisoning and call-fence/,
  );
  assert.match(ending, /^- On zen4: ssbd is unavailable/m);
  assert.deepEqual(ending.match(/(?<=^zen\d +)[\d.]+%/gm), ["17.8%", "17.8%", "17.8%"]);
});

test("a doubt is marked in the table, and comes before the other warnings", () => {
  const file = syntheticSitting({ name: "a", blocks: 3 });
  file.sitting.hazards = [{ name: "debug-build" }];
  const ending = endingOf(file);
  assert.match(ending, /^index-masking .* in doubt$/m);
  assert.match(ending, /^Warnings\n- debug-build[^]*\n- With fewer than 10 blocks/m);
});

test("the warning on the control is of the figure that is shown", () => {
  const file = probedSitting({ name: "a", costs: three, noise: 0 });
  for (const { ms, block } of file.entries.filter((each) => each.arm === "control"))
    for (const turn of ms.keys()) ms[turn] *= turn < 2 ? 1.02 : 1 + (-1) ** block / 1e4;
  const [{ effects, warnings }] = analyse([file]);
  const control = effects.find(({ kind }) => kind === "control");
  assert.ok(control.low > 0 && Math.abs(control.byCore.alone.overhead) < 1e-6);
  assert.deepEqual(warnings, []);
});

test("the blocks are split by speed only where the core's state is unknown", async () => {
  const isSplit = async (sittingOf) =>
    /Slower half/.test(
      await renderReport("text", analyse([sittingOf({ name: "a", costs: three })])),
    );
  assert.deepEqual([await isSplit(syntheticSitting), await isSplit(probedSitting)], [true, false]);
});
