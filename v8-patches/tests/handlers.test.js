// Handlers, and the stand-ins that they need, on d8.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { identityOf } from "../../dist/study/facts.js";
import { inProject } from "../../dist/system/paths.js";
import { shareIn } from "../../dist/workloads/script/stand-in-share.js";
import { beyondStandIns, checks, outcomesOf } from "../../test/samples/web-checks.js";
import { notesOf, testHandlersOn } from "../../test/support/handler-cases.js";
import { prepareScript } from "../../test/support/script.js";
import { bareD8, describeWithEngine } from "./engine.js";

const engine = "d8";
const prepare = (source, others) => prepareScript({ "x.mjs": source, ...others }, { engine });

/** The files of a script that is timed whole. */
async function filesOf(source) {
  const { workload } = (await prepare(source)).job;
  return workload.argumentsFor(workload.tests);
}
const printedBy = (...args) => execFileSync(bareD8, args, { encoding: "utf8" }).trim();

describeWithEngine("a handler", () => {
  testHandlersOn(engine);

  test("renders React to a stream, and the report has the share of the stand-ins", async () => {
    const { job } = await prepare(`import { createElement } from "react";
      import { renderToReadableStream } from "react-dom/server";
      export default { async fetch() {
        const response = new Response(await renderToReadableStream(createElement("p", null, "ü")));
        if (await response.clone().text() !== "<p>ü</p>") throw new Error("not rendered");
        return response;
      } }`);
    assert.match(notesOf(job), /About \d+% of the baseline's time was in stand-ins/);
    assert.equal(identityOf({ ...job.plan, notes: [] }), identityOf(job.plan));
  });

  test("gets a package's build for workerd, with a MessageChannel and Buffer", async () => {
    const exports = { workerd: "./edge.js", default: "./node.js" };
    const { job } = await prepare(
      'import text from "p"; if (text !== "6f6b") throw new Error(text)',
      {
        "node_modules/p/package.json": JSON.stringify({ exports }),
        "node_modules/p/node.js": 'export default "for Node"',
        "node_modules/p/edge.js": `import { Buffer as Imported } from "node:buffer";
        const { port1, port2 } = new MessageChannel();
        port1.postMessage(Buffer.from("ok"));
        const { data } = await new Promise((resolve) => (port2.onmessage = resolve));
        export default Imported.from(data).toString("hex");`,
      },
    );
    assert.match(notesOf(job), /stand-ins.* Buffer, MessageChannel[^]*share .* is not known/);
  });

  test("signs a JWT as Node does", async () => {
    const sign = `new jose.SignJWT({ sub: "ann" }).setProtectedHeader({ alg: "HS256" }).sign(new Uint8Array(32))`;
    const files = await filesOf(`import * as jose from "jose"; const token = await ${sign};
      print(token, (await jose.jwtVerify(token, new Uint8Array(32))).payload.sub)`);
    const { SignJWT } = await import("jose");
    const token = new SignJWT({ sub: "ann" }).setProtectedHeader({ alg: "HS256" });
    assert.equal(printedBy(...files), `${await token.sign(new Uint8Array(32))} ann`);
  });

  test("is told of an engine that has both what it lacks and the mitigations", async () => {
    for (const [call, advice] of [
      ["crypto.subtle.encrypt()", /crypto\.subtle\.encrypt\(\)[^]*--engine firefox.*index-masking/],
      ['new CompressionStream("gzip")', /--engine firefox.*index-masking/],
      ["process.pid", /--engine node.*no index masking.*untrusted-code/],
    ])
      await assert.rejects(prepare(`export const run = () => ${call}`), advice);
  });
});

describeWithEngine("the stand-ins", () => {
  test("agree with Node, or throw, in a Worker too", async () => {
    const path = JSON.stringify(inProject("test", "samples", "web-checks.js"));
    const files = await filesOf(`import { beyondStandIns, checks, outcomesOf } from ${path};
      const outcomes = JSON.stringify([await outcomesOf(checks), await outcomesOf(beyondStandIns)]);
      (globalThis.postMessage ?? print)(outcomes);`);
    const inWorker = JSON.stringify(`${JSON.stringify(files)}.forEach((file) => load(file))`);
    const named = (outcomes) => outcomes.map((outcome, n) => [String(checks[n]), outcome]);
    const isThrown = (outcome) => /^throws/.test(outcome);
    const onNode = await outcomesOf(checks);
    assert.deepEqual((await outcomesOf(beyondStandIns)).filter(isThrown), []);
    for (const args of [
      files,
      ["-e", `print(new Worker(${inWorker}, { type: "string" }).getMessage())`],
    ]) {
      const [outcomes, beyond] = JSON.parse(printedBy(...args));
      assert.deepEqual(named(outcomes), named(onNode));
      assert.deepEqual(
        beyond.map(isThrown),
        beyondStandIns.map(() => true),
      );
    }
  });

  test("are not read until a script uses them", async () => {
    const files = await filesOf('print("loaded"); new TextEncoder()');
    const loader = files.find((file) => basename(file) === "stand-ins.js");
    assert.ok(statSync(loader).size < 3000);
    const watch =
      '{ const own = load; load = (path) => (print(path.split("/").pop()), own(path)) }';
    assert.equal(printedBy("-e", watch, ...files), "loaded\nstand-ins-encoding.js");
  });

  test("are given the samples of the native code that they call, and of no callback", () => {
    const node = (id, url, ...children) => ({ id, callFrame: { url }, children });
    const nodes = [
      node(1, "", 2, 6),
      node(2, "own", 3),
      node(3, "ours", 4, 5),
      node(4, ""),
      node(5, "own"),
      node(6, ""),
    ];
    const shareOf = (samples) => shareIn({ nodes, samples }, (file) => file === "ours");
    assert.equal(shareOf(Array(10).fill([2, 3, 4, 4, 5, 6]).flat()), 0.6);
    assert.equal(shareOf([2, 6]), null);
  });
});
