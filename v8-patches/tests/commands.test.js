// The command line from end to end, with the real engine.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { statusOfThreads, storeBypass } from "../../dist/prove/store-bypass.js";
import { readRecords } from "../../dist/records/folder.js";
import { entriesOf } from "../../dist/records/format.js";
import { fieldOf } from "../../dist/support/files.js";
import { scratchFile, scratchFolder, spectax } from "../../test/support/cli.js";
import { bareD8, d8With, describeWithEngine } from "./engine.js";

const ssbdProof = storeBypass.obstacle() ? "unavailable" : "verified";
const masking = ["--mitigation", "index-masking"];

async function reportOn(folder) {
  return JSON.parse((await spectax(["report", folder, "--format", "json"])).stdout);
}

async function runScript(source, ...args) {
  const [script, out] = [scratchFile("my script.js", source), scratchFolder()];
  const options = [...masking, "--script", script, "--blocks", "1", "--out", out];
  return { ...(await spectax(["run", ...options, ...args])), out };
}

/** A faulty engine: a shell script that stands before the real d8, in a cache of its own. */
async function faultyD8(body) {
  await d8With("--spectre-index-masking");
  const path = scratchFile("d8", `#!/bin/bash\nd8='${bareD8}'\n${body}\n`, 0o755);
  return [["--engine", `d8=${path}`], { env: { XDG_CACHE_HOME: scratchFolder() } }];
}

describeWithEngine("spectax verify", () => {
  test("proves masking in all four tiers, and SSBD where the host can toggle it", async () => {
    const { status, stdout } = await spectax(["verify", "--json"]);
    const { proofs } = JSON.parse(stdout);
    assert.equal(status, 0);
    assert.deepEqual(
      proofs.map(({ engine, mitigation, proof }) => [engine, mitigation, proof]),
      [
        ["d8", "index-masking", "verified"],
        ["d8", "ssbd", ssbdProof],
      ],
    );
    assert.match(proofs[0].evidence, /Ignition, Sparkplug, Maglev, Turbofan/);
  });

  test("reads the kernel's word on SSBD for each of the engine's threads", async () => {
    const statuses = await statusOfThreads([...(await d8With()), "--thread-pool-size=2"]);
    const inherited = fieldOf(
      readFileSync("/proc/self/status", "utf8"),
      "Speculation_Store_Bypass",
    );
    assert.ok(statuses.length >= 3);
    assert.deepEqual(new Set(statuses), new Set([inherited]));
  });

  test("an engine that takes the flag and does nothing is never measured", async () => {
    const [engine, options] = await faultyD8(`
      [[ $1 == --spectre-blob-recipe ]] && { echo "unknown flag $1"; exit; }
      exec "$d8" "\${@/#--spectre-index-masking/--no-spectre-index-masking}"`);
    const { status, stdout, stderr, cwd } = await spectax(["run", ...engine], options);
    assert.match(stderr, /index-masking is contradicted .*none of 12 traced accesses/);
    assert.deepEqual([status, stdout, readdirSync(cwd)], [1, "", []]);
  });

  test("a flag that the engine lacks is unavailable, which fails only if it was named", async () => {
    const [engine, options] = await faultyD8(`exec "$d8" "\${@/spectre/unheard-of}"`);
    const all = await spectax(["verify", ...engine], options);
    assert.match(all.stdout, /index-masking +unavailable +this d8 has no flag/);
    assert.equal(all.status, 0);
    assert.equal((await spectax(["verify", ...engine, ...masking], options)).status, 1);
  });
});

describeWithEngine("spectax run", () => {
  test("measures, stops, resumes and repeats a study", async () => {
    const cwd = scratchFolder();
    const command = ["run", "--suite", "octane:RICHARDS", "--blocks", "3"];
    const watch = (child, said) => said.includes("After block 1") && child.kill("SIGINT");
    const stopped = await spectax(command, { cwd, watch });
    assert.equal(stopped.status, 3);
    assert.match(stopped.stderr, /provisional: index-masking -?\d/);

    const resumed = await spectax(command, { cwd });
    assert.equal(resumed.status, 0);
    assert.match(resumed.stderr, /Resuming after block/);
    assert.match(resumed.stdout, /^index-masking +-?[\d.]+% +\[.*\] +verified/m);
    assert.match(resumed.stdout, /^ssbd .*\ncontrol /m);
    assert.match(readFileSync(/^Report: (.*)/m.exec(resumed.stdout)[1], "utf8"), /<svg/);

    const repeated = await spectax(command, { cwd });
    assert.equal(repeated.stdout, resumed.stdout);
    assert.match(repeated.stderr, /is finished\. Raise --blocks/);

    const folder = join(cwd, "results", readdirSync(join(cwd, "results"))[0]);
    const files = readRecords(folder);
    assert.deepEqual(entriesOf("failure", files), []);
    assert.deepEqual(
      entriesOf("block-end", files).map(({ block }) => block),
      [1, 2, 3],
    );
    const { blobs, engineFlags } = files[0].sitting;
    assert.equal(blobs.baseline, blobs.control);
    assert.notEqual(blobs.baseline, blobs["index-masking"]);
    assert.ok(engineFlags.includes("--single-threaded"));

    const other = await spectax([...command, "--seed", "2", "--out", folder]);
    assert.match(other.stderr, /holds a study with another/);
    assert.equal(other.status, 2);
  });

  test("scores officially, with V8's threads and no pinning", async () => {
    const out = scratchFolder();
    const options = ["--suite", "octane:box2d", "--scoring", "official", "--blocks", "1"];
    assert.equal((await spectax(["run", ...masking, ...options, "--out", out])).status, 0);
    const [{ sitting }] = readRecords(out);
    assert.deepEqual(
      [sitting.pinnedCpu, sitting.engineFlags.includes("--single-threaded")],
      [null, false],
    );
    const [effect] = (await reportOn(out)).effects;
    assert.deepEqual(
      [effect.scoring, effect.blocks, typeof effect.overhead],
      ["official", 1, "number"],
    );
  });

  test("times a script by its run(), or whole", async () => {
    const work = "let sum = 0; for (let i = 0; i < 1e5; i++) sum += i;";
    const calls = await runScript(`\ufeffconst run = () => {\r\n${work} return sum };`);
    assert.match(calls.stdout, /my script\.js was timed by calls to its run/);
    const whole = await runScript(`${work} print(sum); quit(0);`);
    assert.match(whole.stdout, /my script\.js defines no run/);
    for (const { status, out } of [calls, whole]) {
      assert.equal(status, 0);
      assert.equal(typeof (await reportOn(out)).effects[0].overhead, "number");
    }
  });

  test("a script that fails or hangs gives its cause, and no number", async () => {
    for (const [source, cause] of [
      ["let x = ;", /SyntaxError/],
      ["function run() { throw new Error('wrong answer') }", /\(error\)[^]*wrong answer/],
      ["async function run() {}", /returned a promise/],
      ["for (;;);", /\(hang\): no answer in 1 s/],
    ]) {
      const { status, stdout, stderr } = await runScript(source, "--timeout", "1");
      assert.match(stdout + stderr, cause);
      assert.doesNotMatch(stdout, /^index-masking +-?\d/m);
      assert.equal(status, 1);
    }
  });
});
