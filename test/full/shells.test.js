// Real Node, Node 14 and SpiderMonkey.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { openEngine } from "../../dist/engines/index.js";
import { launch } from "../../dist/engines/launch.js";
import { armsFor } from "../../dist/study/arms.js";
import { selectMitigations } from "../../dist/study/catalogue.js";
import { attempt, outputOf } from "../../dist/system/programs.js";
import { reportOn, scratchFile, scratchFolder, spectax } from "../support/cli.js";
import { proofWith, proofsOf, scoresOfStandIn } from "../support/engines.js";
import { skipFileIfLacking } from "../support/programs.js";

await skipFileIfLacking("js102");

const five = [
  "index-masking",
  "pointer-poisoning",
  "string-poisoning",
  "value-masking",
  "call-fence",
];
const [node, node14, spidermonkey] = [
  await openEngine("node"),
  await openEngine("node", ["untrusted-code"]),
  await openEngine("spidermonkey"),
];

for (const [engine, names, inert] of [
  [node, ["jitless", "no-optimizer"], { on: ["--random-seed=1"] }],
  [node, ["wasm-bounds-checks"], { on: ["--random-seed=1"] }],
  [node14, ["untrusted-code"], { on: ["--random-seed=1"] }],
  [node14, ["jitless", "no-optimizer"], { on: ["--random-seed=1"] }],
  [spidermonkey, five, { variable: "JIT_OPTION_unheardOf" }],
]) {
  describe(`${engine.name} ${engine.version}`, () => {
    test(`proves ${names}, and mistakes none for another`, async () => {
      const proofs = await proofsOf(engine, selectMitigations(names));
      assert.deepEqual(
        proofs.map(({ mitigation, proof }) => [mitigation, proof]),
        names.map((name) => [name, "verified"]),
      );
    });

    for (const name of names) {
      test(`the proof of ${name} fails if its switch does nothing`, async () => {
        assert.equal((await proofWith(engine, name, inert)).proof, "contradicted");
      });
    }
  });
}

test("a Node that lacks a flag says so, and is not swapped for another", async () => {
  const args = ["--engine", `node=${process.execPath}`, "--mitigation", "untrusted-code"];
  const { status, stderr } = await spectax(["run", ...args]);
  assert.match(stderr, /unavailable \(Node .* has no flag --untrusted-code-mitigations/);
  assert.equal(status, 1);
});

test("every arm states all five of SpiderMonkey's switches, which are on by default", () => {
  const [baseline, , masked] = armsFor("spidermonkey", selectMitigations(["index-masking"]), []);
  const values = ({ launcher }) => launcher.map((option) => option.split("=")[2]).join();
  assert.equal(values(baseline), "false,false,false,false,false");
  assert.equal(values(masked), "true,false,false,false,false");
});

test("SpiderMonkey's one thread optimises a large function, as its helper threads would", async () => {
  const body = "sum = (sum * 31 + n) | 0;".repeat(2000);
  const source = `function large(n, sum = 0) { ${body} return inIon(); }
    let isOptimised = false;
    for (let n = 0; n < 50000 && !isOptimised; n++) isOptimised = large(n) === true;
    print(isOptimised);`;
  const outputWith = async (flags) => {
    const { argv } = await launch(spidermonkey, { flags, launcher: [] });
    return (await outputOf([...argv, scratchFile("large.js", source)])).trim();
  };
  assert.equal(await outputWith(spidermonkey.traits.singleThreadedFlags), "true");
  assert.equal(await outputWith(["--no-threads"]), "false");
});

for (const engine of [node, node14, spidermonkey]) {
  test(`${engine.name} ${engine.version} runs scripts as d8 does`, async () => {
    const { argv } = await launch(engine, { flags: [], launcher: [] });
    const first = scratchFile("é 1.js", "class Shared {}");
    const second = scratchFile("2.js", "print(typeof Shared, globalThis.arguments, 'é')");
    assert.equal(
      (await attempt([...argv, first, second, "--", "a", "b"])).stdout,
      "function a,b é\n",
    );
    assert.equal((await attempt([...argv, scratchFile("3.js", "Promise.reject(1)")])).ok, false);
  });
}

test("SpiderMonkey runs JetStream's driver", async () => {
  assert.deepEqual(await scoresOfStandIn(spidermonkey), {
    whole: 700,
    sort: 123.456789,
    await: 20,
  });
});

test("a study with parts measures each engine, resumes, and is reported together", async () => {
  const study = scratchFile(
    "two.yaml",
    `suite: micro:branch
blocks: 1
parts:
  - { Engine: spidermonkey, mitigations: call-fence }
  - { engine: node, mitigations: untrusted-code, suite: "micro:indexed-load" }`,
  );
  const out = scratchFolder();
  assert.equal((await spectax(["run", study, "--out", out])).status, 0);
  const { status, stdout } = await spectax(["run", study, "--out", out, "--blocks", "2"]);
  assert.match(stdout, /^spidermonkey .*call-fence[^]*\nnode .*untrusted-code/m);
  assert.equal(status, 0);
  const steps = (await reportOn(out)).effects.filter(({ kind, test }) => kind === "step" && test);
  assert.deepEqual(
    steps.map(({ engine, test, blocks, proof }) => [engine, test, blocks, proof]).sort(),
    [
      ["node", "indexed-load", 2, "verified"],
      ["spidermonkey", "branch", 2, "verified"],
    ],
  );
});
