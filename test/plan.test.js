import assert from "node:assert/strict";
import { test } from "node:test";
import { armsFor, layOut } from "../dist/study/arms.js";
import { selectMitigations } from "../dist/study/catalogue.js";
import { comparisonsFor } from "../dist/study/designs.js";
import { readStudies } from "../dist/study/study-file.js";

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
  const pairs = pairsOf(
    comparisonsFor(selectMitigations(readStudies().dependency.parts[0].fields.mitigations)),
  );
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

const own = (name, on, off = [], binaries) => ({ name, engines: { d8: { on, off, binaries } } });
const layoutOf = (asked, design) => layOut("d8", { asked, available: asked }, [], design);

test("each design has its arms", () => {
  const three = ["a", "b", "c"].map((name) => own(name, [`--${name}`]));
  const armsOf = (design) =>
    layoutOf(three, design)
      .arms.slice(2)
      .map(({ name }) => name)
      .join(" ");
  assert.equal(armsOf("apart"), "a b c");
  assert.equal(armsOf("alone"), "a b c a+b+c");
  assert.equal(armsOf("ladder"), "a a+b a+b+c");
  assert.equal(armsOf("leave-one-out"), "b+c a+b+c a+c a+b");
  assert.equal(armsOf("full"), "a b c a+b a+c b+c a+b+c");
});

test("a flag that two mitigations share is passed once", () => {
  const { arms } = layoutOf([own("a", ["--x_y=1", "--a"]), own("b", ["--x-y=1", "--b"])], "ladder");
  assert.deepEqual(arms.at(-1).flags, ["--x_y=1", "--a", "--b"]);
});

test("mitigations that conflict are refused together, and have no total alone", () => {
  const path = (name) => ({ on: { path: name } });
  const variable = (name, value) => ({ name, process: { on: [`--env=X=${value}`], off: [] } });
  for (const [pair, reason] of [
    [
      [own("a", ["--size=1"]), own("b", ["--size=2"])],
      /a \(on\) needs --size=1 where b \(on\) needs --size=2/,
    ],
    [[own("a", ["--lazy"]), own("b", ["--nolazy"])], /--lazy where .* --nolazy/],
    [[own("a", [], [], path("x")), own("b", [], [], path("y"))], /each need a binary/],
    [[variable("a", 1), variable("b", 2)], /X=1 where .*X=2/],
    [selectMitigations(["index-masking", "index-masking-detached"]), /exclude each other/],
    [selectMitigations(["pointer-poisoning", "load-poisoning"]), /exclude each other/],
    [selectMitigations(["pointer-poisoning-detached", "load-poisoning"]), /exclude each other/],
  ]) {
    assert.throws(() => layoutOf(pair, "ladder"), reason);
    const { arms, notes } = layoutOf(pair, "alone");
    assert.equal(arms.length, 4);
    assert.match(notes[0].conflict, reason);
  }
});

test("a step between equal arms is refused", () => {
  const overlapping = selectMitigations(["site-isolated", "coarse-timer"]);
  assert.throws(
    () => layoutOf(overlapping, "ladder"),
    /coarse-timer adds nothing to the site-isolated arm/,
  );
});
