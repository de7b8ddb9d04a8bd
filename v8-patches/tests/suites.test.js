import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inProject } from "../../dist/system/paths.js";
import { outputOf } from "../../dist/system/programs.js";
import { gitIn } from "../../dist/system/tools/git.js";
import { reportOn, scratchFolder, spectax } from "../../test/support/cli.js";
import { bareD8, describeWithEngine } from "./engine.js";

const standIn = inProject("test", "samples", "jetstream-stand-in");

async function measure(args, env) {
  const out = scratchFolder();
  const run = await spectax(
    ["run", "--mitigation", "no-shared-memory", "--blocks", "1", "--out", out, ...args],
    { env },
  );
  return { ...run, ...(await reportOn(out)) };
}

function copyOfStandIn() {
  const folder = join(scratchFolder(), "Jet Stréam");
  cpSync(standIn, folder, { recursive: true });
  return folder;
}

describeWithEngine("JetStream's stand-in", () => {
  test("runs in lockstep, and is partial for lack of a file", async () => {
    const { status, stdout, effects, studies } = await measure([
      "--suite",
      "JetStream2",
      "--source",
      copyOfStandIn(),
    ]);
    assert.match(
      stdout,
      /^\nIn jetstream2 \(partial\)[^]*leaves out lost, for lack of \.\/lost\.js/,
    );
    assert.deepEqual([status, studies[0].missing], [0, ["lost"]]);
    assert.deepEqual(
      effects
        .filter(({ kind }) => kind === "step")
        .map(({ test, partial, overhead }) => [test, partial, typeof overhead]),
      [null, "whole", "sort", "await"].map((name) => [name, name === null, "number"]),
    );
  });

  test("has the official score that its own driver computes", async () => {
    const own = await outputOf([bareD8, "-e", 'testList = ["whole", "sort", "await"]', "cli.js"], {
      cwd: standIn,
    });
    const { levels } = await measure([
      "--suite",
      "jetstream2",
      "--source",
      standIn,
      "--scoring",
      "official",
    ]);
    assert.equal(levels[0].test, null);
    assert.ok(Math.abs(levels[0].value / Number(/Total (.*)/.exec(own)[1]) - 1) < 1e-12);
  });

  test("fails a test that throws, or scores the ceiling, 0 or NaN, and goes on to the next", async () => {
    for (const [main, message] of [
      ["() => 5000", /ceiling/],
      ["() => 0", /"score":0/],
      ["() => NaN", /"score":null/],
      ["(", /SyntaxError/],
    ]) {
      const source = copyOfStandIn();
      writeFileSync(join(source, "whole.js"), `main = ${main}`);
      const options = [
        "--suite",
        "jetstream2:whole,sort",
        "--source",
        source,
        "--scoring",
        "official",
      ];
      const { status, studies, levels } = await measure(options);
      assert.match(studies[0].failures[0].message, message);
      const scored = levels.filter(({ value }) => value !== null).map(({ test }) => test);
      assert.deepEqual([status, ...new Set(scored)], [1, "sort"]);
    }
  });

  test("is cloned from a git URL", async () => {
    const source = copyOfStandIn();
    const git = gitIn(source);
    for (const args of [
      ["init", "-b", "trunk"],
      ["add", "."],
      ["commit", "-m", "Stand in"],
    ])
      await git(...args);
    const options = ["--suite", "jetstream2:sort", "--engine", `d8=${bareD8}`, "--source"];
    const env = { XDG_CACHE_HOME: scratchFolder() };
    const pinned = await spectax(["run", ...options, `file://${source}`], { env });
    assert.match(pinned.stderr, /332d8ee1[^]*URL#REVISION/);
    const { status, stderr } = await measure([...options, `file://${source}#trunk`], env);
    assert.match(stderr, /Cloning/);
    assert.equal(status, 0);
  });

  test("a folder that holds no JetStream is bad input", async () => {
    const { status, stderr } = await spectax([
      "run",
      "--suite",
      "jetstream2",
      "--source",
      scratchFolder(),
    ]);
    assert.match(stderr, /does not hold the suite[^]*cli\.js/);
    assert.equal(status, 2);
  });
});

describeWithEngine("micro", () => {
  test("gives each kernel in nanoseconds an operation", async () => {
    const { status, levels } = await measure(["--suite", "micro"]);
    assert.deepEqual([...new Set(levels.map(({ unit }) => unit))], ["ns an operation"]);
    assert.deepEqual([status, levels.filter(({ value }) => value > 0).length], [0, 7 * 3]);
  });
});

describeWithEngine("JetStream 3's stand-in", () => {
  const source = inProject("test", "samples", "jetstream3-stand-in");
  const baselines = (levels) => levels.filter(({ arm, test }) => arm === "baseline" && test);

  test("runs in lockstep, with a group's members as subtests, and passes its own checks", async () => {
    const { status, studies, times } = await measure(["--suite", "jetstream3", "--source", source]);
    assert.deepEqual([status, studies[0].missing], [0, ["lost"]]);
    assert.deepEqual(
      baselines(times).map(({ test, value }) => [test, value > 0]),
      ["steps", "group"].map((name) => [name, true]),
    );
  });

  test("gives the scores of its own driver", async () => {
    const options = ["--suite", "jetstream3:steps", "--source", source, "--scoring", "official"];
    const [{ value }] = baselines((await measure(options)).levels);
    assert.equal(Math.round(value), 40);
  });
});
