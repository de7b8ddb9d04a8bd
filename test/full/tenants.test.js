// Copies of a script behind the dispatcher, in real threads and processes.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { z } from "zod";
import { withWorker } from "../../dist/engines/worker.js";
import { invocationsOf } from "../../dist/measure/job.js";
import { describeWithEngine } from "../../v8-patches/tests/engine.js";
import { measurePrepared, prepareScript } from "../support/script.js";

const work = { warmupMs: 20, windowMs: 60 };

function testTenantsOn(engine) {
  const prepare = (source, options) =>
    prepareScript(
      { "x.js": source },
      { engine, tenants: 3, define: {}, mitigations: ["site-isolation"], work, ...options },
    );

  test("each is an isolate, and every arm serves them in one seeded order", async () => {
    const { job } = await prepare(
      "const name = Math.random(); let calls = 0; function run() { print(`call ${name} ${++calls}`) }",
    );
    assert.deepEqual(
      job.proofs.map(({ mitigation, proof }) => [mitigation, proof]),
      [["site-isolation", "verified"]],
    );
    const invocations = await invocationsOf(job, null);
    const serve = (arm, seed) => {
      const argv = [...invocations.get(arm).argv, ...job.workload.argumentsFor(job.workload.tests)];
      return withWorker(argv, job.limits, async (worker) => {
        const [lines, isMessage] = [[], worker.watch];
        worker.watch = (line) => isMessage(line) || (/^call /.test(line) && lines.push(line));
        const ask = (request) => worker.ask({ name: "run", ...request }, z.any());
        await ask({ action: "open", seed });
        const pids = new Set();
        for (let n = 0; n < 3; n++) pids.add((await ask({ action: "setUp" })).pid);
        await ask({ action: "turn", iterations: 30 });
        const names = [...new Set(lines.map((line) => line.split(" ")[1]))];
        const order = lines.map((line) => names.indexOf(line.split(" ")[1])).join("");
        const lastCalls = lines.slice(-3).map((line) => line.split(" ")[2]);
        return { processes: pids.size, order, lastCalls };
      });
    };
    const [shared, apart] = [await serve("baseline", 1), await serve("site-isolation", 1)];
    assert.deepEqual([shared.processes, apart.processes], [1, 3]);
    assert.deepEqual(shared.lastCalls, ["11", "11", "11"]);
    assert.equal(apart.order, shared.order);
    assert.notEqual((await serve("baseline", 2)).order, shared.order);
  });

  test("a further tenant's memory is what it keeps, in a thread and in a process", async () => {
    const source = `const kept = new Uint8Array(64 << 20).fill(1);
      async function run() { await new Promise((done) => setTimeout(done)); return kept[0] }`;
    const prepared = await prepare(source, { tenants: 2, metrics: ["start", "tail"] });
    const { levels, effects, failures } = await measurePrepared(prepared);
    assert.deepEqual(failures, []);
    const sizes = levels.filter(({ metric }) => metric === "memory").map(({ value }) => value);
    assert.ok(sizes.length === 3 && sizes.every((mib) => mib > 64 && mib < 96), sizes.join());
    const steps = effects.filter(({ kind, test }) => kind === "step" && test === null);
    assert.deepEqual(
      steps
        .filter(({ overhead }) => overhead !== null)
        .map(({ metric }) => metric)
        .slice(0, 6),
      ["time", "memory", "start-up", "first-call", "warm-up", "p50"],
    );
  });

  for (const [where, fault] of Object.entries({
    "a call": "wearOut()",
    "a timer": "setTimeout(wearOut)",
  })) {
    test(`an error in ${where} fails the tenant's arm, and is named`, async () => {
      const source = `function wearOut() { throw new Error("worn out") }
        let n = 0; function run() { if (++n === 5) ${fault} }`;
      const { failures } = await measurePrepared(await prepare(source, { tenants: 1 }));
      assert.equal(failures.length, 3);
      for (const { message } of failures) assert.match(message, /worn out/);
    });
  }

  test("more than memory allows are refused beforehand", async () => {
    await assert.rejects(prepare("function run() {}", { tenants: 1e8 }), {
      status: 2,
      message: /^100000000 tenants would need about .* Give --tenants \d+ or fewer/,
    });
  });
}

describe("tenants on Node", () => testTenantsOn("node"));

describeWithEngine("tenants on d8", () => {
  testTenantsOn("d8");

  test("that would share a cage are not measured with cage confinement", async () => {
    const options = { engine: "d8", tenants: 2, define: {}, mitigations: ["cage-confinement"] };
    await assert.rejects(prepareScript({ "x.js": "function run() {}" }, options), {
      message: /share its cage.* --hold site-isolation/,
    });
  });
});
