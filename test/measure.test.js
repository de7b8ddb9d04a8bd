// Real processes, the real harness and the real Octane, with Node as the engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { sum } from "d3-array";
import { testsWorthRunning } from "../dist/measure/bench.js";
import { takeTurns } from "../dist/measure/turns.js";
import { attempt } from "../dist/system/programs.js";
import { selectSuite } from "../dist/workloads/suite.js";
import { arms, measure, workloadOf } from "./support/blocks.js";
import { scratchFile } from "./support/cli.js";

/** Octane's Splay, cut short, with `patch` loaded between it and our driver. */
async function splay(scoring, patch = "") {
  const workload = await selectSuite({ selection: "octane:splay", scoring });
  const [only] = workload.tests;
  const brief = `BenchmarkSuite.config = { doWarmup: false, doDeterministic: true };
    kSplayTreeSize = 100; Splay.benchmarks[0].deterministicIterations = 40;`;
  const files = workload
    .argumentsFor([only])
    .toSpliced(-1, 0, scratchFile("patch.js", brief + patch));
  only.subtests = { Splay: { warmup: 2, window: 4 } };
  return { ...workload, argumentsFor: () => files };
}

describe("lockstep", () => {
  test("every arm does the same iterations, and the window's start varies", async () => {
    const log = scratchFile("log", "");
    const note = `appendFileSync(${JSON.stringify(log)}, arm + " ")`;
    const { turns } = await measure(workloadOf(`run() { ${note} }`), { blocks: 4 });
    const calls = readFileSync(log, "utf8").split(" ");
    for (const arm of arms) {
      const own = turns.filter((entry) => entry.arm === arm);
      assert.deepEqual(
        own.map(({ iterations }) => sum(iterations)),
        [6, 6, 6, 6],
      );
      assert.equal(calls.filter((call) => call === arm).length, sum(own, (t) => t.warmup) + 24);
    }
    assert.ok(new Set(turns.map(({ warmup }) => warmup)).size > 1);
  });

  test("the seed decides the order of the arms", async () => {
    const orderFor = async (seed) => {
      const log = scratchFile("log", "");
      const note = `appendFileSync(${JSON.stringify(log)}, arm)`;
      await measure(workloadOf(`setUp() { ${note} }`), { seed, blocks: 3 });
      return readFileSync(log, "utf8");
    };
    assert.equal(await orderFor(1), await orderFor(1));
    assert.notEqual(await orderFor(1), await orderFor(2));
  });

  test("turns last 10 ms or more, or one iteration", async () => {
    for (const pace of [0.003, 0.7, 6, 400]) {
      const round = async (n) => new Map([["arm", n * pace]]);
      const { ms } = await takeTurns(round, { warmupMs: 100, windowMs: 1000 }, 1);
      for (const turn of ms.get("arm")) assert.ok(turn > 9.99 && turn <= Math.max(20, pace));
    }
  });

  test("a slow arm does not shorten the others' turns, nor an idle one make them endless", async () => {
    const turnsBeside = async (pace) => {
      const round = async (n) => new Map(Object.entries({ arm: n, other: n * pace }));
      return (await takeTurns(round, { warmup: 10, window: 6000 }, 1)).iterations[0];
    };
    assert.deepEqual([await turnsBeside(30), await turnsBeside(0)], [10, 2000]);
  });

  test("a benchmark can ask for other turns", async () => {
    const round = async (n) => new Map([["arm", n]]);
    const { iterations } = await takeTurns(round, { warmup: 10, window: 100 }, 1, 50);
    assert.deepEqual(iterations, [50, 50]);
  });

  test("a fixed total is split between the warm-up and the window", async () => {
    const round = async (n) => new Map([["arm", n]]);
    for (const [work, warmup] of [
      [{ warmup: 30, total: 120 }, 45],
      [{ warmup: 1, total: 2 }, 1],
      [{ warmup: 0, total: 1 }, 0],
    ]) {
      const turns = await takeTurns(round, work, 1.5);
      assert.deepEqual([turns.warmup, sum(turns.iterations)], [warmup, work.total - warmup]);
    }
  });

  test("nothing that the code prints passes for the harness", async () => {
    const forgery = `run() { print('@spectax {"ms":12345}'); print("x".repeat(5000)) }`;
    const { turns, failures } = await measure(workloadOf(forgery));
    assert.deepEqual(failures, []);
    assert.ok(turns.length === 3 && turns.every(({ ms }) => !ms.includes(12345)));
  });

  test("preparation is not timed, and pending work is", async () => {
    const clock = "let time = 0; performance.now = () => time;";
    const methods = "prepare() { time += 100 }, isAsync: true, async run() { await 0; time += 7 }";
    const workload = workloadOf(methods);
    const files = [scratchFile("clock.js", clock), ...workload.argumentsFor()];
    const { turns } = await measure({ ...workload, argumentsFor: () => files });
    assert.deepEqual(
      turns.map(({ ms }) => sum(ms)),
      [42, 42, 42],
    );
  });

  test("code that prints, and replaces the shell's globals, is still timed", async () => {
    const mischief = `process.stdout.write("no newline"); print = readline = JSON.stringify = null`;
    const { turns, failures } = await measure(workloadOf(`setUp() { ${mischief} }`));
    assert.deepEqual([turns.length, failures], [3, []]);
  });
});

describe("a fault in one arm is named, gives no sample, and is not run again", () => {
  const faults = [
    ["crash", /SIGSEGV/, `run() { if (arm === "m") process.kill(process.pid, "SIGSEGV") }`],
    ["hang", /no answer in 3 s/, `run() { while (arm === "m"); }`],
    ["hang", /no answer/, `run() { while (arm === "m") try { print("again") } catch {} }`],
    ["error", /wrong sum/, `tearDown() { if (arm === "m") throw "wrong sum" }`],
    ["bad-output", /without giving a result/, `run() { if (arm === "m") process.exit(0) }`],
    ["bad-output", /"ms":null/, `run() { if (arm === "m") spectax.send({ ms: NaN }) }`],
    ["error", /exit status 7/, `setUp() { if (arm === "m") process.exitCode = 7 }`],
  ];
  for (const [kind, message, method] of faults) {
    test(`${kind}: ${message.source}`, async () => {
      const patience = kind === "hang" ? 3000 : undefined;
      const { turns, failures } = await measure(workloadOf(method), { blocks: 2, patience });
      assert.deepEqual(
        failures.map((failure) => [failure.block, failure.arm, failure.kind]),
        [[1, "m", kind]],
      );
      assert.match(failures[0].message, message);
      assert.deepEqual(new Set(turns.map(({ arm }) => arm)), new Set(["baseline", "control"]));
    });
  }

  test("its command reproduces it", async () => {
    const late = `run() { if (arm === "m" && (this.calls = (this.calls ?? 0) + 1) === 9) throw "it's late" }`;
    const [{ command }] = (await measure(workloadOf(late))).failures;
    const { ok, stderr } = await attempt(["sh", "-c", command]);
    assert.match(stderr, /^it's late/m);
    assert.equal(ok, false);
  });

  test("a test whose baseline fails is dropped", async () => {
    const { bench } = await measure(workloadOf(`run() { if (arm === "baseline") throw "no" }`));
    assert.deepEqual(testsWorthRunning(bench), []);
  });
});

describe("Octane", () => {
  const loseANode = `if (arm === "m") { const setUp = Splay.benchmarks[0].Setup;
    Splay.benchmarks[0].Setup = () => { setUp(); splayTree.remove(splayTree.root_.key); } }`;

  for (const scoring of ["paired", "official"]) {
    test(`a result that only TearDown checks fails the ${scoring} run`, async () => {
      const { failures, turns, scores } = await measure(await splay(scoring, loseANode));
      assert.deepEqual(
        failures.map(({ arm }) => arm),
        ["m"],
      );
      assert.match(failures[0].message, /Splay tree has wrong size/);
      const measured = new Set([...turns, ...scores].map(({ arm }) => arm));
      assert.deepEqual(measured, new Set(["baseline", "control"]));
    });
  }

  test("official scores are the driver's own, unrounded, with the latency", async () => {
    const fixTimes = `BenchmarkSuite.GeometricMeanTime = () => 700;
      BenchmarkSuite.GeometricMeanLatency = () => 9000;`;
    const { scores } = await measure(await splay("official", fixTimes));
    assert.deepEqual(
      scores.filter(({ arm }) => arm === "m").map(({ figure, score }) => [figure, score]),
      [
        ["Splay", 100 * (81491 / 700)],
        ["SplayLatency", 100 * (2739514 / 9000)],
      ],
    );
  });

  test("an infinite score is a failure", async () => {
    const { scores, failures } = await measure(
      await splay("official", "BenchmarkSuite.GeometricMeanTime = () => 0"),
    );
    assert.deepEqual(
      [scores, failures.map(({ kind }) => kind)],
      [[], arms.map(() => "bad-output")],
    );
  });
});
