// Blocks of a script that were timed in different ways are never pooled.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import ts from "typescript";
import { analyse } from "../dist/analyse/results.js";
import { anonymised } from "../dist/records/anonymise.js";
import { readRecords, writeRecords } from "../dist/records/folder.js";
import { identityOf } from "../dist/study/facts.js";
import { scriptProtocol } from "../dist/study/protocol.js";
import { hashOf } from "../dist/system/hash.js";
import { inProject } from "../dist/system/paths.js";
import { scratchFile, scratchFolder, spectax } from "./support/cli.js";
import { prepareScript } from "./support/script.js";
import { syntheticSitting } from "./support/synthetic.js";

function folderWith(files) {
  const folder = scratchFolder();
  for (const file of files) writeRecords(folder, file);
  return folder;
}

/** Earlier versions list no metrics for a shell. */
const asOfVersion = (version, sitting) => ({
  ...sitting,
  version,
  plan: { ...sitting.plan, metrics: undefined },
});

/** One plan, resumed by a release of each version. */
const resumed = (suite) =>
  [1, 3, 4, 5].map((version, hour) => {
    const costs = { "index-masking": version / 10 };
    const file = syntheticSitting({ name: "a", suite, tests: ["x.js"], costs, hour, blocks: 3 });
    return { ...file, sitting: asOfVersion(version, file.sitting) };
  });

test("a folder that holds several ways reports each apart, packed or not", async () => {
  const folder = folderWith(resumed("script"));
  const packed = folderWith(readRecords(folder).map(anonymised));
  for (const results of [folder, packed].map(readRecords).map((files) => analyse(files))) {
    assert.deepEqual(
      results.map(({ blocks }) => blocks),
      [6, 3, 3],
    );
    for (const key of ["planHash", "edition"])
      assert.equal(new Set(results.map((result) => result[key])).size, 3, key);
  }
  const { status, stdout } = await spectax(["report", folder]);
  assert.equal(status, 0);
  assert.match(stdout, /the ways of timing differ in x\.js/);
});

test("a suite's blocks of those versions are still pooled", () =>
  assert.deepEqual(
    analyse(readRecords(folderWith(resumed("octane")))).map(({ blocks }) => blocks),
    [12],
  ));

test("a script's folder of an earlier release says why it cannot resume", async () => {
  const source = "function run() {}";
  const { plan } = (await prepareScript({ "x.js": source }, { mitigations: ["none"] })).job;
  const older = { ...plan, protocol: 1 };
  const { sitting } = syntheticSitting({ name: "a" });
  const args = [
    "--engine",
    "node",
    "--mitigation",
    "none",
    "--script",
    scratchFile("x.js", source),
  ];
  for (const version of [1, 5]) {
    const file = {
      sitting: asOfVersion(version, { ...sitting, plan: older, planHash: identityOf(older) }),
      entries: [],
    };
    const { status, stderr } = await spectax(["run", ...args, "--out", folderWith([file])]);
    assert.match(stderr, /the way of timing is protocol 1 there, and protocol \d+ here/);
    assert.equal(status, 2);
  }
});

test("the code that times a script is that of this protocol", () => {
  const compilerOptions = { removeComments: true, target: "esnext" };
  const code = ["benchmarks", "finish", "handler", "timers"].map((name) =>
    ts
      .transpile(readFileSync(inProject("suites", "script", `${name}.js`), "utf8"), compilerOptions)
      .replace(/\s/g, ""),
  );
  assert.deepEqual(
    [scriptProtocol, hashOf(code).slice(0, 12)],
    [3, "52456bd67b21"],
    "If this change could change a figure, raise scriptRevision in suites/protocol.yaml.",
  );
});
