// A report of several studies, kernels or scripts must never let one figure pass for another.

import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParse } from "d3-dsv";
import { analyse } from "../dist/analyse/results.js";
import { renderReport } from "../dist/report/index.js";
import { upgradedFrom } from "./support/records.js";
import { cpus, syntheticSitting } from "./support/synthetic.js";

const resultsOf = (...studies) =>
  analyse(studies.map((options, hour) => syntheticSitting({ name: "a", hour, ...options })));
const subjectsIn = async (results) =>
  (await renderReport("md", results)).match(/(?<=^(- )?In ).*?(?=, on Zen)/gm);

test("a part of a suite is never named as the whole", async () => {
  for (const note of [
    { kind: "subset", chosen: 2, all: 15, of: "tests" },
    "This is 2 of 15 tests.",
  ]) {
    const { sitting, entries } = syntheticSitting({ name: "a" });
    const results = analyse([{ sitting: upgradedFrom(1, sitting, [note]), entries }]);
    for (const format of ["text", "html", "md", "tex"]) {
      assert.match(await renderReport(format, results), /octane \(2 of 15 tests\) on d8/);
    }
  }
});

test("studies of one suite are told apart by name, and parts by their mitigations", async () => {
  const results = resultsOf(
    { study: "one" },
    { study: "two" },
    { study: "two", costs: { retpoline: 0.1, jitless: 9 } },
    { study: "two", suite: "micro" },
  );
  assert.deepEqual(await subjectsIn(results), [
    "octane on d8 (one)",
    "octane on d8 (two, index-masking)",
    "octane on d8 (two, retpoline etc.)",
    "micro on d8",
  ]);
  const files = [...(await renderReport("svg", results)).keys()];
  assert.ok(files.includes("two-d8-octane-retpoline-etc-intervals.svg"), files.join());
  const rows = csvParse(await renderReport("csv", results));
  assert.deepEqual(new Set(rows.map(({ study }) => study)), new Set(["one", "two"]));
});

test("two designs, or two scripts of one name, are not one question", async () => {
  const costs = { "index-masking": 0.05, retpoline: 0.1 };
  const files = ["ladder", "leave-one-out"].map((design, hour) =>
    syntheticSitting({ name: "a", hour, costs, design }),
  );
  files[1].sitting.plan.isAgainstAll = true;
  const designs = analyse(files);
  assert.equal(new Set(await subjectsIn(designs)).size, 2);

  const scripts = [0, 1].map((hour) => {
    const file = syntheticSitting({ name: "a", suite: "script", tests: ["x.js"], hour });
    file.sitting.planHash = file.sitting.plan.tests[0].hash = `${hour}`;
    return file;
  });
  assert.deepEqual(await subjectsIn(analyse(scripts)), [
    "x.js on d8 (plan 0)",
    "x.js on d8 (plan 1)",
  ]);
});

test("each result names its kernel, where a machine had several", async () => {
  const lines = ["", "mitigations=off", "mitigations=off nosmt"];
  const results = resultsOf(...lines.map((commandLine) => ({ commandLine, boot: commandLine })));
  const report = await renderReport("md", results);
  assert.deepEqual(report.match(/(?<=^### )a.*/gm), [
    "a",
    "a, mitigations=off",
    "a, mitigations=off, nosmt",
  ]);
  assert.match(report, /10 blocks, kernel 6\.1\. [^]*\| 6\.1; 6\.1 mitigations=off \|/);
  assert.match(report, /from .* on Zen 3 \(a.*\) to .* on Zen 3 \(a.*\)\.$/m);
});

test("trends that are kept apart name their editions", async () => {
  const results = resultsOf(
    ...["zen", "zen2"].flatMap((name) =>
      ["one", "two"].map((study) => ({ name, cpu: cpus[name], study, engineHash: study })),
    ),
  );
  const captions = (await renderReport("text", results)).match(
    /(?<=by generation: AMD, octane on d8 )[^]*?^Edition.*/gm,
  );
  assert.deepEqual(
    captions
      .map(
        (caption) =>
          /^\(edition (\w+)\)\.[^]*\nEdition \1 is d8 0\.0, binary (\w+),/.exec(caption)[2],
      )
      .sort(),
    ["one", "two"],
  );
});

test("a machine whose name is a hash goes by its CPU", async () => {
  const hosts = [
    ["host-aaaaaa", "aaaaaa1"],
    ["host-bbbbbb", "bbbbbb1"],
    ["0123456789ab", "c", cpus.zen4],
  ];
  const results = resultsOf(...hosts.map(([name, id, cpu]) => ({ name, id, cpu, noise: 0 })));
  const report = await renderReport("md", results);
  assert.deepEqual(report.match(/(?<=^### )Zen.*/gm), ["Zen 3 no. 1", "Zen 3 no. 2", "Zen 4"]);
  assert.doesNotMatch(report, /host-|0123456789ab/);
});

test("a machine's result of another edition says so", async () => {
  const results = resultsOf({}, { name: "b" }, { engineHash: "newer" });
  const places = (await renderReport("md", results)).match(/(?<=^### )[ab](, edition \w+)?/gm);
  assert.deepEqual(places, ["a", `a, edition ${results[2].edition}`, "b"]);
});
