import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { groups, mean } from "d3-array";
import { csvParse } from "d3-dsv";
import { inProject } from "../dist/system/paths.js";
import { percent } from "../dist/system/text.js";
import { reportOn, spectax } from "./support/cli.js";

const reference = inProject("reports", "reference");
const everything = await reportOn(reference);
const report = async (format, ...args) =>
  (await spectax(["report", reference, "--format", format, ...args])).stdout;
const json = async (...args) => JSON.parse(await report("json", ...args));
const distinct = (list, of) => [...new Set(list.map(of))].sort();

describe("a report keeps only", () => {
  test("the studies, engines and suites that are named, in any case, with the same figures", async () => {
    const { studies, effects } = await json(
      "--study",
      "Default,light",
      "--study=sandbox",
      "--engine",
      "D8",
      "--suite",
      "octane",
    );
    assert.deepEqual(
      distinct(studies, ({ study }) => study),
      ["default", "light", "sandbox"],
    );
    assert.deepEqual(
      distinct(effects, ({ engine, suite }) => `${engine} ${suite}`),
      ["d8 octane"],
    );
    const plans = distinct(studies, ({ plan }) => plan);
    assert.deepEqual(
      effects,
      everything.effects.filter(({ plan }) => plans.includes(plan)),
    );
  });

  test("some tests, which never pass for the suite", async () => {
    const args = ["--study", "default", "--suite", "octane:richards,Crypto"];
    assert.deepEqual(
      distinct((await json(...args)).effects, ({ test }) => test),
      ["Crypto", "Richards", null],
    );
    // A bridge joins only the whole suite to today's edition.
    assert.match(
      await report("text", ...args),
      /^On AMD CPUs.* in octane \(2 of 15 tests\) on d8 with the core alone \(with another version of the patches\),/m,
    );
  });

  test("some mitigations, with the control and with no total of others", async () => {
    const { effects, studies, runningTotalTrends } = await json(
      "--study",
      "default",
      "--mitigation",
      "index-masking,pointer-poisoning",
    );
    assert.deepEqual(
      distinct(effects, ({ mitigation }) => mitigation),
      ["control", "index-masking", "pointer-poisoning"],
    );
    assert.deepEqual(
      distinct(
        studies.flatMap(({ proofs }) => proofs),
        ({ mitigation }) => mitigation,
      ),
      ["index-masking", "pointer-poisoning"],
    );
    assert.deepEqual(
      distinct(runningTotalTrends, (each) => each.with.length),
      [2],
    );
    const ssbd = everything.trends.find(
      (each) =>
        each.isLeading &&
        each.maker === "AMD" &&
        each.mitigation === "ssbd" &&
        each.without.length === 3,
    );
    const figure = percent(ssbd.byCore.alone.generations.at(-1).overhead);
    assert.match(
      await report("md", "--mitigation", "ssbd"),
      new RegExp(`on top of .* ssbd costs ${figure}`),
    );
  });

  for (const [args, message] of [
    [["--engine", "d9"], /unknown engine "d9"\. Did you mean "d8"\?/],
    [["--suite", "octane:"], /unknown test ""/],
    [
      ["--engine", "firefox", "--suite", "micro"],
      /no study in these records fits all of --engine, --suite/,
    ],
  ]) {
    test(`what exists, and refuses ${args.join(" ")}`, async () => {
      const { status, stderr } = await spectax(["report", reference, ...args]);
      assert.equal(status, 2);
      assert.match(stderr, message);
    });
  }
});

describe("the blocks' CSV", () => {
  test("has a row for each block, test and arm, from which the effects follow", async () => {
    const rows = csvParse(await report("blocks", "--study", "default", "--suite", "octane"));
    const { plan } = rows.find(({ microarchitecture }) => microarchitecture === "Zen 5");
    const own = rows.filter((row) => row.microarchitecture === "Zen 5" && row.plan === plan);
    assert.equal(
      distinct(own, ({ sitting, block, test, arm }) => [sitting, block, test, arm].join()).length,
      own.length,
    );
    assert.equal(own.length, 20 * 15 * 6);
    const logs = new Map(
      groups(own, ({ arm }) => arm).map(([arm, all]) => [
        arm,
        mean(all, ({ value }) => Math.log(value)),
      ]),
    );
    const { overhead } = everything.effects.find(
      (each) => each.host === own[0].host && each.plan === plan,
    );
    assert.ok(
      Math.abs(Math.expm1(logs.get("index-masking") - logs.get("baseline")) - overhead) < 1e-9,
    );
  });

  test("has a page load's other metrics as columns", async () => {
    const [row] = csvParse(await report("blocks", "--study", "pages"));
    assert.equal(row.unit, "ms until every frame is ready");
    assert.ok(Number(row.value) > 0 && Number(row.memory) > 100);
  });
});
