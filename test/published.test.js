import assert from "node:assert/strict";
import { test } from "node:test";
import { generationOf } from "../dist/analyse/microarchitecture.js";
import { publishedLines } from "../dist/analyse/published.js";
import { analyse } from "../dist/analyse/results.js";
import { renderReport } from "../dist/report/index.js";
import { armsFor } from "../dist/study/arms.js";
import { selectMitigations } from "../dist/study/catalogue.js";
import { findStudy } from "../dist/study/study-file.js";
import { textOf } from "./support/manual.js";
import { sittingOf } from "./support/records.js";

const amd = (model) => ({ vendor: "AuthenticAMD", family: 25, model, stepping: 1 });

/** Synthetic: each mitigation takes 2 points off a score of 100. */
function thesisOn(
  cpu,
  { tests = 15, mitigations = findStudy("thesis", {}).parts[0].fields.mitigations } = {},
) {
  const names = Array.from({ length: tests }, (_, n) => `t${n}`);
  const sitting = sittingOf({ tests: names, mitigations, design: "ladder" });
  const arms = armsFor("firefox", selectMitigations(mitigations), [], "ladder");
  Object.assign(sitting.plan, { engine: { name: "firefox", hash: "" }, suite: "octane", arms });
  sitting.plan.traits = { isPublished: true };
  sitting.host.cpu = cpu;
  const scores = names.flatMap((test) =>
    arms.map(({ name: arm, on }) => {
      return { type: "score", block: 1, test, figure: test, arm, score: 100 - 2 * on.length };
    }),
  );
  return analyse([{ sitting, entries: [...scores, { type: "block-end", block: 1 }] }]);
}

test("a CPU is named by its numbers", () => {
  const skylake = (stepping) => ({ vendor: "GenuineIntel", family: 6, model: 85, stepping });
  assert.deepEqual(
    [amd(1), amd(17), amd(200), skylake(4), skylake(7), skylake(null), {}].map(
      (cpu) => generationOf(cpu).microarchitecture,
    ),
    ["Zen 3", "Zen 4", null, "Skylake Server", "Cascade Lake", null, null],
  );
});

test("the ladder stands beside the published row of its CPU, as decreases in score", async () => {
  const report = await renderReport("text", thesisOn(amd(1)));
  assert.match(report, /Measured, Zen 3 +Published, Zen 3\n\+ index-masking +2\.0% +6\.2%\n/);
  assert.match(report, /call-fence +10\.0% +12\.2%\n\+ ssbd +12\.0% +28\.[45]%/);
});

test("a CPU that has no row is said to have none", async () => {
  const report = await renderReport("text", thesisOn(amd(17)));
  assert.match(report, /no row for Zen 4\.\n.*Published, Zen +Published, Zen 2 +Published, Zen 3/);
});

test("only the thesis's own rungs, on all of Octane, are compared", () => {
  assert.equal(thesisOn(amd(1), { tests: 3 })[0].published, null);
  const [{ published }] = thesisOn(amd(1), { mitigations: ["index-masking", "call-fence"] });
  assert.deepEqual(
    published.rungs.map(({ measured }) => measured.value !== null),
    [true, false, false, false],
  );
});

test("the published steps are stacked as the thesis stacks them, and each line has its ratios", async () => {
  const [ofAmd, server, client] = publishedLines();
  const zen3 = ofAmd.cpus.at(-1);
  assert.deepEqual(Object.keys(zen3.steps), [
    "other_javascript",
    "object_mitigations",
    "index_masking",
    "other_os",
    "ssbd",
  ]);
  assert.equal((zen3.steps.index_masking * 100).toFixed(2), "6.58");
  assert.equal((zen3.decreases.other_os * 100).toFixed(2), "28.53");
  assert.deepEqual(
    [server, client].map(({ cpus, ratios }) => [
      cpus.length,
      ratios.lebench.value.toFixed(2),
      ratios.lebench.low,
    ]),
    [
      [3, "0.05", null],
      [2, "0.15", null],
    ],
  );
  const report = await renderReport("text", thesisOn(amd(1)), { published: true });
  assert.match(report, /^LEBench +32\.6% +4\.8% +1\.6% +0\.05 \(no interval\)$/m);
});

test("the manual gives no count of the thesis's runs, and says that its decreases are cumulative", () => {
  assert.doesNotMatch(textOf("reports/published/README.md"), /\d+ times/);
  assert.match(textOf("runner/report/json.md"), /`decreases` in score, which are\s+cumulative/);
});
