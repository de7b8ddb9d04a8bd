import assert from "node:assert/strict";
import { test } from "node:test";
import { armsFor, comparisonsFor } from "../dist/plan/arms.js";
import { selectMitigations } from "../dist/plan/catalogue.js";
import { readStudies } from "../dist/plan/study.js";

const pairsOf = (comparisons) =>
  comparisons.map(({ kind, withArm, withoutArm }) => `${kind}: ${withArm} / ${withoutArm}`);

test("a ladder steps over a mitigation that is unavailable", () => {
  const asked = selectMitigations(["retpoline", "stibp", "ssbd"]);
  const available = asked.filter(({ name }) => name !== "stibp");
  assert.deepEqual(pairsOf(comparisonsFor(asked, available, "ladder")), [
    "step: retpoline / baseline",
    "step: stibp / baseline",
    "step: retpoline+ssbd / retpoline",
    "total: retpoline+ssbd / baseline",
    "control: control / baseline",
  ]);
  assert.deepEqual(
    armsFor("d8", available, [], "ladder").map(({ name, flags, launcher }) => [
      name,
      ...flags,
      ...launcher,
    ]),
    [
      ["baseline", "--no-spectre-retpoline", "--ssbd=off"],
      ["control", "--no-spectre-retpoline", "--ssbd=off"],
      ["retpoline", "--spectre-retpoline", "--ssbd=off"],
      ["retpoline+ssbd", "--spectre-retpoline", "--ssbd=on"],
    ],
  );
});

test("a set turns on its members, and only its own arm gets its flags", () => {
  const sets = selectMitigations(["site-isolated", "Cross-Origin-Isolated"]);
  const [baseline, , site, crossOrigin] = armsFor("d8", sets, []);
  const clock = ["--spectre-coarse-timer", "--spectre-exact-clock"];
  assert.ok(baseline.flags.includes("--spectre-exact-clock"));
  assert.deepEqual(site.flags, [...clock, "--spectre-no-shared-memory"]);
  assert.deepEqual(crossOrigin.flags, [
    ...clock,
    "--no-spectre-no-shared-memory",
    "--spectre-timer-resolution=5",
  ]);
});

test("the dependency study sets each mitigation against its detached variant", () => {
  const pairs = pairsOf(comparisonsFor(selectMitigations(readStudies().dependency.mitigations)));
  for (const name of ["index-masking", "pointer-poisoning"]) {
    assert.ok(pairs.includes(`step: ${name} / ${name}-detached`));
    assert.ok(pairs.includes(`step: ${name}-detached / baseline`));
  }
});

test("every arm that does not name v8-sandbox runs the build without it", () => {
  const arms = armsFor(
    "d8",
    selectMitigations(["ssbd", "v8-sandbox", "pointer-xor"]),
    [],
    "ladder",
  );
  assert.deepEqual(
    arms.map(({ binary }) => binary?.build),
    ["no-sandbox", "no-sandbox", "no-sandbox", undefined, undefined],
  );
});
