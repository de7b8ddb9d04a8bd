// One rule for every doubt: the figure is marked, passes no limit, and joins no trend.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { csvParse } from "d3-dsv";
import { analyse } from "../dist/analyse/results.js";
import { renderReport } from "../dist/report/index.js";
import { describeWarning } from "../dist/report/warnings.js";
import { conclude } from "../dist/run/conclude.js";
import { scratchFolder } from "./support/cli.js";
import { findEffect, upgradedFrom } from "./support/records.js";
import { cpus, syntheticSitting } from "./support/synthetic.js";

const mitigation = "index-masking";
const scriptOn = (name, options) =>
  syntheticSitting({ name, cpu: cpus[name], suite: "script", tests: ["A"], ...options });

/** Gives each of the `turns` entries those that `make` returns in its place. */
const eachWindow = (make) => (file) => {
  file.entries = file.entries.flatMap((entry) => (entry.type === "turns" ? make(entry) : entry));
};
const beside = (type, fieldsOf) =>
  eachWindow((turns) => {
    const { block, test, arm } = turns;
    const fields = fieldsOf(turns);
    return fields ? [turns, { type, block, test, arm, ...fields }] : turns;
  });
const isMitigated = ({ arm }) => arm === mitigation;
const keptStall = (ms) =>
  beside("stall", (turns) => isMitigated(turns) && { cause: "stopped", ms, isRepeated: false });
const firstCalls = (firstMs, times) =>
  beside("calls", (turns) => ({
    emptyMs: 1e-6,
    firstMs: firstMs * (isMitigated(turns) ? times : 1),
  }));

const causes = {
  insensitive: ({ sitting }) => (sitting.sensitivity = [{ test: "A", shown: 0.12, waiting: 0 }]),
  "empty-call": beside("calls", () => ({ emptyMs: 80 })),
  "first-call": firstCalls(1e6, 2),
  "results-differ": beside("calls", (turns) => ({
    emptyMs: 1e-6,
    result: `Number ${isMitigated(turns)}`,
  })),
  drift: (file) => {
    beside("calls", () => ({ emptyMs: 1e-6 }))(file);
    eachWindow((turns) => ({ ...turns, iterations: [1, 1], ms: [turns.ms[0], 3 * turns.ms[0]] }))(
      file,
    );
  },
  "left-running": beside("left-running", () => ({})),
  "stalls-kept": keptStall(30),
  "biased-control": eachWindow((turns) =>
    turns.arm === "control" ? { ...turns, ms: [1.05 * turns.ms[0]] } : turns,
  ),
  "debug-build": ({ sitting }) => (sitting.hazards = [{ name: "debug-build" }]),
  "unchecked-calls": (file) => {
    file.sitting = upgradedFrom(3, file.sitting, [{ kind: "timed-by-calls" }]);
  },
};

function resultsWith(cause, options) {
  const files = ["zen3", "zen5"].map((name) => scriptOn(name, options));
  cause(files[1]);
  return analyse(files);
}
const ofZen5 = (results) => results.find(({ host }) => host.name === "zen5");
const againstLimit = (results, overhead) =>
  conclude({ folder: scratchFolder(), results, own: results }, { overheads: { time: overhead } });

for (const [name, cause] of Object.entries(causes)) {
  test(`${name} is a doubt, which decides no limit and joins no trend`, async () => {
    const results = resultsWith(cause);
    assert.deepEqual(findEffect(ofZen5(results), mitigation).doubts, [name]);
    for (const limit of [0.01, 0.5]) {
      const { verdict, shortfall } = await againstLimit([ofZen5(results)], limit);
      assert.equal(shortfall.status, 5);
      assert.match(verdict, /undecided .* in doubt: \w/);
    }
    const { trends } = JSON.parse(await renderReport("json", results));
    assert.deepEqual(
      trends.map(({ generations }) => generations.map(({ core }) => core)),
      [["Zen 3"]],
    );
  });
}

test("a figure in doubt is marked on every line and chart that shows it", async () => {
  const results = [
    ofZen5(resultsWith(causes.insensitive, { costs: { [mitigation]: 0.377 }, noise: 1e-6 })),
  ];
  for (const format of ["text", "md", "tex"]) {
    const lines = (await renderReport(format, results))
      .split("\n")
      .filter((line) => line.includes("37.7"));
    assert.ok(lines.length > 0);
    // The arms' own times are no overhead.
    assert.deepEqual(
      lines.filter((line) => /37\.7\\?%/.test(line) && !line.includes("in doubt")),
      [],
      format,
    );
  }
  for (const format of ["csv", "blocks"])
    assert.ok(
      csvParse(await renderReport(format, results)).every(({ doubts }) => doubts === "insensitive"),
    );
  const charts = [...(await renderReport("svg", results)).values()];
  assert.ok(charts.length > 0 && charts.every((svg) => svg.includes("in doubt")));
});

const withMemory = beside("memory", () => ({ sizes: { heap: 1e6 } }));

test("a doubt of the work is one of its memory too", async () => {
  const results = resultsWith((file) => (withMemory(file), causes.insensitive(file)));
  assert.match(
    await renderReport("text", [ofZen5(results)]),
    /^index-masking +977 KiB, .*in doubt/m,
  );
});

test("an arm that returns NaN for a number has no percentage at all", async () => {
  const results = resultsWith((file) => {
    withMemory(file);
    beside("calls", (turns) => ({
      emptyMs: 1e-6,
      result: isMitigated(turns) ? "NaN 1" : "Number 1",
    }))(file);
  });
  const { overhead, reason } = findEffect(ofZen5(results), mitigation);
  assert.equal(overhead, null);
  assert.match(reason, /different kinds of result/);
  assert.doesNotMatch(await renderReport("text", [ofZen5(results)]), /^index-masking.*\d%/m);
});

test("work that only the first call does is named with both times", () =>
  assert.match(
    describeWarning(
      ofZen5(resultsWith(firstCalls(30, 2), { ms: 0.003, costs: { [mitigation]: 0 }, noise: 0 }))
        .warnings[0],
    ),
    /first call in A took 30 ms, and the later ones 3 µs/,
  ));

describe("no doubt comes from", () => {
  for (const [name, cause] of Object.entries({
    "a slow first call that costs every arm alike": firstCalls(1e6, 1.05),
    "a small stall": keptStall(2),
    "work that waits": ({ sitting }) =>
      (sitting.sensitivity = [{ test: "A", shown: 1, waiting: 0.9 }]),
    "a sibling that wakes in mid-window": (file) => {
      causes.drift(file);
      eachWindow((turns) => ({
        ...turns,
        ms: [turns.ms[0], 1.8 * turns.ms[0]],
        widths: [[6], [3.5]],
      }))(file);
    },
  }))
    test(name, () => assert.deepEqual(ofZen5(resultsWith(cause)).doubts, []));
});

describe("one test that is over the limit", () => {
  const withSlowTest = (suite) => {
    const file = scriptOn("zen5", { suite, tests: ["walk", "parse"] });
    eachWindow((turns) =>
      turns.test === "walk" && isMitigated(turns) ? { ...turns, ms: [2 * turns.ms[0]] } : turns,
    )(file);
    return againstLimit(analyse([file]), 0.8);
  };

  test("fails a script, whatever the mean", async () => {
    const { verdict, shortfall } = await withSlowTest("script");
    assert.equal(shortfall.status, 4);
    assert.match(verdict, /above \(index-masking in walk 1[01]\d\.\d% [^;]*\)$/);
  });

  test("is named beside a suite's verdict", async () => {
    const { verdict, shortfall } = await withSlowTest("octane");
    assert.equal(shortfall, undefined);
    assert.match(verdict, /below \(.* over the limit: index-masking in walk [^;]*$/);
  });
});

test("another binary is not charged for how the kernel cached its file", () => {
  const residentWith = (mappedOf) => {
    const file = scriptOn("zen5");
    file.sitting.plan.arms.at(-1).binaryHash = "copy";
    beside("memory", (turns) => ({
      sizes: { resident: isMitigated(turns) ? 42e6 : 40e6, mapped: mappedOf(turns) },
    }))(file);
    return analyse([file])[0].footprints.find(({ arm }) => arm === mitigation)?.overhead;
  };
  assert.equal(
    residentWith((turns) => (isMitigated(turns) ? 22e6 : 20e6)),
    0,
  );
  assert.equal(
    residentWith(() => undefined),
    undefined,
  );
});
