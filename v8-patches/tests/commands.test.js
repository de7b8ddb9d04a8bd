// The command line from end to end, with the real engine.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readRecords } from "../../dist/records/folder.js";
import { entriesOf } from "../../dist/records/format.js";
import {
  reportOn,
  scratchFile,
  scratchFolder,
  spectax,
  textReportOn,
} from "../../test/support/cli.js";
import { bareD8, describeWithEngine } from "./engine.js";

const masking = ["--mitigation", "index-masking"];

async function runScript(source, ...args) {
  const [script, out] = [scratchFile("my script.js", source), scratchFolder()];
  const options = [...masking, "--script", script, "--blocks", "1", "--out", out];
  return { ...(await spectax(["run", ...options, ...args])), out };
}

describeWithEngine("spectax run", () => {
  test("measures, stops, resumes and repeats a study", async () => {
    const cwd = scratchFolder();
    const command = ["run", "--suite", "octane:RICHARDS", "--blocks", "3"];
    const watch = (child, said) =>
      said.includes("After block 1") && !child.killed && child.kill("SIGINT");
    const stopped = await spectax(command, { cwd, watch });
    assert.equal(stopped.status, 3);
    assert.match(stopped.stderr, /provisional: index-masking -?\d/);

    const resumed = await spectax(command, { cwd });
    assert.equal(resumed.status, 0);
    assert.match(resumed.stderr, /Resuming after block/);
    assert.match(resumed.stdout, /^index-masking +-?[\d.]+% +\[.*\] +verified/m);
    assert.match(resumed.stdout, /^(\+ )?ssbd .*\ntotal .*\ncontrol /m);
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
    assert.match(other.stderr, /the seed is 1 there, and 2 here/);
    assert.equal(other.status, 2);
  });

  test("climbs a ladder, whose steps multiply to its total", async () => {
    const out = scratchFolder();
    const ladder = ["--mitigation", "index-masking,site-isolated", "--design", "ladder"];
    const options = ["--suite", "octane:richards", "--blocks", "1", "--out", out];
    const { status, stdout } = await spectax(["run", ...ladder, ...options]);
    assert.equal(status, 0);
    assert.match(stdout, /^index-masking .*\n\+ site-isolated .* verified.*\ntotal .* verified/m);
    const [first, second, total] = (await reportOn(out)).effects;
    assert.deepEqual(second.with, ["index-masking", "coarse-timer", "no-shared-memory"]);
    assert.ok(Math.abs((1 + first.overhead) * (1 + second.overhead) - 1 - total.overhead) < 1e-9);
  });

  test("does not let a suite time itself with a coarse clock", async () => {
    const options = ["--mitigation", "site-isolated", "--scoring", "official"];
    const { status, stderr } = await spectax(["run", ...options]);
    assert.match(stderr, /site-isolated is unavailable .*coarse-timer.* needs --scoring paired/);
    assert.equal(status, 1);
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
    assert.match(await textReportOn(calls.out), /my script\.js was timed by calls to its run/);
    const whole = await runScript(`${work} print(sum); quit(0);`);
    assert.match(whole.stdout, /my script\.js defines no run/);
    for (const { status, out } of [calls, whole]) {
      assert.equal(status, 0);
      assert.equal(typeof (await reportOn(out)).effects[0].overhead, "number");
    }
  });

  test("a script that fails or hangs gives its cause, and no number", async () => {
    for (const [source, cause, ...options] of [
      ["let x = ;", /SyntaxError/],
      ["function run() { throw new Error('wrong answer') }", /\(error\)[^]*wrong answer/],
      ["const run = () => new Promise(() => {})", /a promise never settled/],
      ["for (;;);", /\(hang\): no answer in 1 s/, "--timeout", "1"],
    ]) {
      const { status, stdout, stderr } = await runScript(source, ...options);
      assert.match(stdout + stderr, cause);
      assert.doesNotMatch(stdout, /^index-masking +-?\d/m);
      assert.equal(status, 1);
    }
  });
});

describeWithEngine("a study's own mitigations", () => {
  async function runOwn(definitions) {
    const script = scratchFile("x.js", "function run() { return [1, 2].map(String) }");
    const study = scratchFile(
      "own.yaml",
      `script: ${script}\nblocks: 1\ndesign: apart\ndefine:\n${definitions}`,
    );
    return spectax(["run", study, "--mitigation", "mine"]);
  }

  test("are measured and marked, with their flags passed exactly", async () => {
    const log = join(scratchFolder(), `it's "a  b"`);
    const flags = ["--log", "--no-logfile-per-isolate", `--logfile=${log}`];
    const { status, stdout } = await runOwn(`  mine: { on: { flags: ${JSON.stringify(flags)} } }`);
    assert.match(stdout, /^mine +-?[\d.]+% .* unverified/m);
    assert.deepEqual([status, existsSync(log)], [0, true]);
  });

  test("are never measured if they do nothing", async () => {
    for (const [on, reason] of [
      ["flags: --no-such-thing", /unavailable \(this d8 has no flag --no-such-thing/],
      ["flags: --logfile", /unavailable \(--logfile takes a value/],
      ["flags: --lazy", /contradicted .*same binary, environment and flags in force/],
      ["flags: [--jitless, --sparkplug]", /d8 refuses .*implied by --jitless/],
      [`binary: ${bareD8}`, /contradicted .*same binary/],
    ]) {
      const { status, stdout, stderr } = await runOwn(`  mine: { on: { ${on} } }`);
      assert.match(stderr, reason);
      assert.deepEqual([status > 0, stdout], [true, ""]);
    }
  });
});

describeWithEngine("spectax doctor", () => {
  test("says what the engine can toggle, and whether it is a debug build", async () => {
    const { engines, hazards } = JSON.parse(
      (await spectax(["doctor", "--engine", "d8", "--json"])).stdout,
    );
    assert.deepEqual(engines[0].mitigations[0], { name: "index-masking", obstacle: null });
    assert.equal(
      hazards.some(({ name }) => name === "debug-build"),
      Boolean(process.env.SPECTAX_DCHECKS),
    );
  });
});
