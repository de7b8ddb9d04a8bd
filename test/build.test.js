import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, test } from "node:test";
import { parallelJobs } from "../dist/build/resources.js";
import { pin } from "../dist/build/source.js";
import { storeD8 } from "../dist/build/store.js";
import { attempt } from "../dist/support/commands.js";
import { withLock } from "../dist/support/lock.js";
import { inProject } from "../dist/support/paths.js";
import { Progress } from "../dist/support/progress.js";
import { scratchFile, scratchFolder } from "./support/cli.js";

const gigabytes = 2 ** 30;

/** Evaluates code that uses dist/build/MODULE.js in a process of its own. */
function evaluate(module, code, env) {
  const script = `const m = await import(${JSON.stringify(inProject("dist", "build", `${module}.js`))});
    try { ${code} } catch (error) { console.log(error.message) }`;
  const argv = [process.execPath, "--input-type=module", "-e", script];
  return attempt(argv, { env: { ...process.env, ...env } });
}

test("memory limits the compilers, and too little memory or disk is refused", () => {
  const plenty = { cores: 8, memory: 64 * gigabytes, disk: 64 * gigabytes };
  assert.equal(parallelJobs(plenty, "/c"), 8);
  assert.equal(parallelJobs({ ...plenty, memory: 5 * gigabytes }, "/c"), 2);
  assert.throws(() => parallelJobs({ ...plenty, memory: gigabytes }, "/c"), /of memory/);
  assert.throws(() => parallelJobs({ ...plenty, disk: gigabytes }, "/c"), /\/c has 1.0 GiB free/);
});

test("a second holder of a lock is told, and waits", async () => {
  const [path, events] = [join(scratchFolder(), "lock"), []];
  let second;
  await withLock(path, assert.fail, async () => {
    await new Promise((told) => (second = withLock(path, told, async () => events.push("second"))));
    events.push("first");
  });
  await second;
  assert.deepEqual(events, ["first", "second"]);
});

test("a rebuild leaves the stored engine as it was", async (t) => {
  const saved = { ...process.env };
  t.after(() => (process.env = saved));
  process.env = { ...saved, XDG_CACHE_HOME: scratchFolder() };
  const d8 = scratchFile("d8", "first build");
  const first = await storeD8(d8);
  writeFileSync(d8, "second build");
  assert.notEqual((await storeD8(d8)).folder, first.folder);
  assert.equal(readFileSync(join(first.folder, "d8"), "utf8"), "first build");
});

test("source with another checksum is refused", async () => {
  const cache = scratchFolder();
  mkdirSync(join(cache, "spectax"));
  writeFileSync(join(cache, "spectax", `v8-${pin.crate}.crate`), "not V8");
  const { stdout } = await evaluate("source", "await m.ensureSource()", { XDG_CACHE_HOME: cache });
  assert.match(stdout, new RegExp(`has SHA-256 \\w+, not ${pin.sha256}`));
});

test("a user who cannot install packages is given the one command", async () => {
  const code = 'process.getuid = () => 1000; await m.installPackages(["ninja-build", "lld-22"])';
  const { stdout } = await evaluate("system-packages", code);
  assert.match(
    stdout,
    /\n {2}sudo sh -c 'apt-get update && apt-get install .* ninja-build lld-22'\n$/,
  );
});

describe("progress", () => {
  function shownOn(isTTY, t) {
    let now = 0;
    t.mock.method(performance, "now", () => now);
    const stream = Object.assign(new PassThrough(), { isTTY, columns: 80 });
    const progress = new Progress("Working", 4, stream);
    now = 120_000;
    progress.advance(1, "step one");
    progress.note("a note");
    progress.stop();
    return stream.read().toString();
  }

  test("is plain lines in a log", (t) => {
    assert.equal(shownOn(false, t), "Working: 25%, 6 min left, step one\na note\n");
  });

  test("is a bar on a terminal", (t) => {
    assert.match(shownOn(true, t), /Working \[={5}-{15}\] 25%, 6 min left/);
  });
});
