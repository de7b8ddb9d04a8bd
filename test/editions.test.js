// What may be resumed or pooled, and what may share a trend.

import assert from "node:assert/strict";
import {
  appendFileSync,
  cpSync,
  readFileSync,
  readdirSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import ts from "typescript";
import { editionOf } from "../dist/analyse/edition.js";
import { analyse } from "../dist/analyse/results.js";
import { recipeFor, recordOfRecipe } from "../dist/study/recipe.js";
import { readAllRecords } from "../dist/records/folder.js";
import { linesOf } from "../dist/records/lines.js";
import { renderReport } from "../dist/report/index.js";
import { identityOf } from "../dist/study/facts.js";
import { protocol } from "../dist/study/protocol.js";
import { hashOf } from "../dist/system/hash.js";
import { inPackage, inProject } from "../dist/system/paths.js";
import { outputOf } from "../dist/system/programs.js";
import { selectSuite } from "../dist/workloads/suite.js";
import { reportOn, scratchFile, scratchFolder, spectax } from "./support/cli.js";
import { cpus, probedSitting, syntheticSitting } from "./support/synthetic.js";

const recipe = recordOfRecipe(recipeFor("patched"));
const jsonOf = async (records) => JSON.parse(await renderReport("json", analyse(records)));
const reference = readAllRecords(inProject("reports", "reference"));
const versionOf = (path) => JSON.parse(linesOf(path).next().value[0]).version;
const released = [
  ...reference,
  ...readAllRecords(inProject("test", "samples", "release", "others")),
].filter(({ path }) => versionOf(path) === 1);

/** How many generations each trend has, once the second machine's plan is changed. */
async function generationsAfter(change) {
  const records = ["zen", "zen2"].map((name) =>
    syntheticSitting({ name, cpu: cpus[name], recipe, engineHash: name }),
  );
  change(records[1].sitting.plan);
  return (await jsonOf(records)).trends.map(({ generations }) => generations.length);
}

describe("a trend joins", () => {
  const changes = {
    "builds of one recipe whose bytes differ": () => {},
    "another toolchain": (plan) => (plan.engine.toolchain = "clang version 23"),
    "a reworded note": (plan) => plan.notes.push({ kind: "sentence", text: "Other words." }),
    "another study and seed": (plan) => Object.assign(plan, { study: "mine", seed: 7 }),
  };
  for (const [name, change] of Object.entries(changes))
    test(name, async () => assert.deepEqual(await generationsAfter(change), [2]));

  test("a stock engine by its version, but a command by its bytes", () => {
    const editions = (name, suite) =>
      ["a", "b"].map((engineHash) =>
        hashOf(editionOf(syntheticSitting({ name, engine: name, suite, engineHash }).sitting.plan)),
      );
    assert.deepEqual(
      [editions("node", "octane"), editions("native", "command"), editions("d8", "octane")].map(
        (pair) => new Set(pair).size,
      ),
      [1, 2, 2],
    );
  });

  test("the released d8s, and says that their bytes differ", async () => {
    assert.match(
      await renderReport("text", analyse(reference)),
      /by generation: AMD, octane on d8\b.*(\n.+)+\n\nEdition .* differ in their bytes: 3355ce4b\w+ and dc02a12b\w+\.$/m,
    );
  });
});

describe("another edition starts with", () => {
  const built = recipeFor("patched");
  const last = built.patches.at(-1);
  const withPatch = (edit) => {
    const path = scratchFile("x.patch", edit(readFileSync(last.path, "utf8")));
    return recordOfRecipe({ ...built, patches: built.patches.with(-1, { ...last, path }) });
  };
  const withArguments = (more) =>
    recordOfRecipe({ ...built, gnArguments: built.gnArguments + more });
  const changes = {
    "a changed patch": (plan) => (plan.engine.recipe = withPatch((text) => `${text}+int x;\n`)),
    "a GN argument": (plan) => (plan.engine.recipe = withArguments("v8_enable_maglev = false")),
    "a flag": (plan) => plan.arms.at(-1).flags.push("--no-maglev"),
    "a test's source": (plan) => (plan.tests[0].hash = "other"),
    "a window": (plan) => (plan.tests[0].parts = { A: { warmup: 1, window: 2 } }),
    "a raised protocol": (plan) => (plan.protocol = 2),
    "a browser without its sandbox": (plan) => (plan.settings.hasNoSandbox = true),
  };
  for (const [name, change] of Object.entries(changes))
    test(name, async () => assert.deepEqual(await generationsAfter(change), [1, 1]));

  test("no change to a patch's message, or to a comment among the arguments", () => {
    assert.deepEqual(
      withPatch((text) => text.replace("Subject: ", "Subject: Now ")),
      recipe,
    );
    assert.deepEqual(withArguments("\n# A comment\n"), recipe);
  });

  test("an edit to one test's file, for that test alone", async () => {
    const source = scratchFolder();
    cpSync(inPackage("benchmark-octane", "lib", "octane"), source, { recursive: true });
    const hashes = async () =>
      (
        await selectSuite({ selection: "octane:richards,splay", scoring: "paired", source })
      ).tests.map(({ hash }) => hash);
    const before = await hashes();
    appendFileSync(join(source, "splay.js"), ";");
    assert.deepEqual(
      (await hashes()).map((hash, n) => hash === before[n]),
      [true, false],
    );
  });
});

test("without today's d8, a report leads with the newest edition that has a verdict, and names it", async () => {
  const edition = (hour, cost, ...names) =>
    names.map((name) =>
      probedSitting({
        name,
        cpu: cpus[name],
        hour,
        engineHash: `e${hour}`,
        costs: { "index-masking": cost },
        noise: 0,
      }),
    );
  const records = [
    ...edition(1, 0.1, "zen", "zen2", "zen3", "zen4"),
    ...edition(2, 0.2, "zen", "zen2", "zen3"),
    ...edition(3, 0.3, "zen4"),
  ];
  const { trends } = await jsonOf(records);
  assert.deepEqual(
    trends.map((each) => [each.edition.engine.hash, each.isLeading]),
    [
      ["e1", false],
      ["e2", true],
      ["e3", false],
    ],
  );
  const page = await renderReport("html", analyse(records));
  assert.match(
    page,
    /the cost persists:<\/strong> in octane on d8 with the core alone, index-masking costs 20\.0%/,
  );
  assert.match(
    page,
    new RegExp(
      `<figcaption>The cost in octane on d8 with the core alone, edition ${trends[1].edition.name},`,
    ),
  );
});

test("today's tests have the hashes that the released records gave them", async () => {
  const official = readFileSync(inProject("test", "samples", "release", "official-octane.json"));
  const plans = [...released.map(({ sitting }) => sitting.plan), JSON.parse(official)];
  for (const [suite, scoring] of [
    ["octane", "paired"],
    ["octane", "official"],
    ["micro", "paired"],
  ]) {
    const plan = plans.find((each) => each.suite === suite && each.scoring === scoring);
    const { tests } = await selectSuite({ selection: suite, scoring });
    assert.deepEqual(
      tests.map(({ subtests, scores, ...rest }) => ({ ...rest, parts: subtests, figures: scores })),
      plan.tests,
    );
  }
});

test("the drivers' code is that of this protocol", () => {
  const drivers = readdirSync(inProject("suites"), { recursive: true })
    .filter((name) => /(harness|paired|official|jetstream-scores)\.js$/.test(name))
    .sort();
  const compilerOptions = { removeComments: true, target: "esnext" };
  const code = drivers.map((name) =>
    ts
      .transpile(readFileSync(inProject("suites", name), "utf8"), compilerOptions)
      .replace(/\s/g, ""),
  );
  assert.deepEqual(
    [protocol, hashOf(code).slice(0, 12)],
    [1, "1f546d4ecb1c"],
    "A driver changed. If that could change a figure, raise the number in suites/protocol.yaml.",
  );
});

describe("a study resumes", () => {
  const args = ["run", "--engine", "node", "--suite", "octane:richards", "--mitigation", "none"];
  const blocksIn = async (cwd) =>
    (await reportOn(join(cwd, "results"))).effects
      .filter(({ test }) => test === null)
      .map(({ blocks }) => blocks);

  test("after a note is reworded and a driver gets a comment", async () => {
    const { cwd } = await spectax([...args, "--blocks", "1"]);
    const copy = scratchFolder();
    for (const name of [
      "package.json",
      "dist",
      "runner",
      "flags",
      "suites",
      "reports",
      "v8-patches",
    ])
      cpSync(inProject(name), join(copy, name), { recursive: true });
    symlinkSync(inProject("node_modules"), join(copy, "node_modules"));
    for (const name of ["harness.js", "octane/paired.js"])
      appendFileSync(join(copy, "suites", name), "// A comment\n");
    const manifest = join(copy, "suites", "octane", "suite.yaml");
    writeFileSync(
      manifest,
      readFileSync(manifest, "utf8").replace("The paired figure", "That figure"),
    );

    const inCopy = (...words) =>
      outputOf([process.execPath, join(copy, "dist", "main.js"), ...words], { cwd });
    await inCopy(...args, "--blocks", "2");
    assert.match(await inCopy("report", "results"), /That figure leaves out/);
    assert.deepEqual(await blocksIn(cwd), [2]);
    const [first, second] = readAllRecords(cwd).map(({ sitting }) => [
      sitting.planHash,
      editionOf(sitting.plan),
    ]);
    assert.deepEqual(first, second);
  });

  test("in a folder of version 1 that --out names", async () => {
    const { cwd } = await spectax([...args, "--blocks", "1"]);
    const [{ sitting, entries, path }] = readAllRecords(cwd);
    const notes = ["This is 1 of 15 tests."];
    const plan = { ...sitting.plan, protocol: undefined, metrics: undefined, notes };
    const older = { ...sitting, version: 1, plan, planHash: hashOf(plan), hazards: [] };
    writeFileSync(path, [older, ...entries].map((line) => `${JSON.stringify(line)}\n`).join(""));

    const more = [...args, "--blocks", "2", "--out", join(path, "..", "..")];
    assert.equal((await spectax(more, { cwd })).status, 0);
    assert.deepEqual(await blocksIn(cwd), [2]);
  });
});

test("no plan of the released records has another's identity", () => {
  const plans = new Map(released.map(({ sitting }) => [sitting.planHash, sitting.plan]));
  assert.equal(new Set([...plans.values()].map(identityOf)).size, plans.size);
});
