// What only a real clock can show of users' scripts. Elsewhere their time is scripted.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { describeWithEngine } from "../../../v8-patches/tests/engine.js";
import { assertSound, packages, warningsOf } from "../../support/script-cases.js";
import { measureScript, prelude } from "../../support/script.js";

/** Far from 0%, which is what work that went untimed, or a wait that was timed, would read as. */
function assertAboutDoubled(measured) {
  assertSound(measured);
  const { overhead } = measured.effect;
  assert.ok(overhead > 0.35 && overhead < 2, `it read as ${overhead}`);
}

function testScriptsOn(engine) {
  const measure = (files, options) => measureScript(files, { engine, ...options });

  test("a package's own work is in no doubt", async () => {
    const [file, source] = packages.marked;
    const measured = await measure({ [file]: source }, { blocks: 2 });
    assertSound(measured);
    assert.deepEqual(measured.effect.doubts, []);
  });

  test("twice the work at load shows in the start-up, past an interval, and not in the time", async () => {
    const source = `${prelude} const loaded = work(1e8 * K); setInterval(Object, 100); function run() { return work(1e5) }`;
    const { effects } = await measure({ "x.js": source }, { metrics: ["start"] });
    const [time, startUp] = ["time", "start-up"].map(
      (name) => effects.find(({ kind, metric }) => kind === "step" && metric === name).overhead,
    );
    assert.ok(Math.abs(time) < 0.2 && startUp > 0.35, `they read as ${time} and ${startUp}`);
  });

  test("a request that does nothing is in doubt, though its round trip takes time", async () => {
    const source = "function run(request) { if (request) return request.url }";
    const { effect } = await measure({ "x.js": source }, { tenants: 1 });
    assert.ok(effect.doubts.includes("empty-call"), effect.doubts.join());
  });

  // Only on a free CPU can the wait for a timer be told from work.
  for (const [name, source] of Object.entries({
    "a run that puts off a long timer":
      "let t; function run() { clearTimeout(t); t = setTimeout(Object, 40); return work(1e6 * K) }",
    "a timer that a call sets off":
      "let x; function run() { setTimeout(() => x = work(1e6 * K), 20) }",
  })) {
    test(`${name} is timed`, async () =>
      assertAboutDoubled(await measure({ "x.js": prelude + source })));
  }

  for (const [name, source] of Object.entries({
    "a run that lacks its argument": "function run(n) { return work(n * K) }",
    "a result that is kept": "let memo; function run() { return memo ??= work(2e6 * K) }",
    "a result that is looked up":
      "const m = new Map(); async function run() { if (!m.has(K)) m.set(K, work(2e7)); return m.get(K) }",
    "a body that the optimiser removes": "function run() { K * K + 1 }",
    "a whole script that calls nothing": "function main() { work(1e9 * K) }",
  })) {
    test(`${name} is named, and passes no limit`, async () => {
      const options = { blocks: 2, "max-overhead": "1000000%" };
      const measured = await measure({ "x.js": prelude + source }, options);
      assert.match(warningsOf(measured), /costs about what an empty (call|script) does/);
      assert.equal(measured.shortfall.status, 5);
      assert.match(measured.verdict, /undecided .*in doubt/);
    });
  }
}

describe("on Node", () => testScriptsOn("node"));
describeWithEngine("on d8", () => testScriptsOn("d8"));
