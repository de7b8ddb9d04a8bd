// What every engine must do with handlers and with benchmark libraries' files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { describeNotes } from "../../dist/report/notes.js";
import { scratchFile } from "./cli.js";
import { assertDoubled } from "./script-cases.js";
import { measureScript, prelude, prepareScript } from "./script.js";

export const notesOf = ({ plan }) => describeNotes(plan).join("\n");
export const requestsFile = (contents) => scratchFile("requests", contents);
export const harOf = (...requests) =>
  requestsFile(JSON.stringify({ log: { entries: requests.map((request) => ({ request })) } }));

const work = { warmupMs: 5, windowMs: 20 };

export function testHandlersOn(engine) {
  const measure = (name, source, options) =>
    measureScript({ [name]: prelude + source }, { engine, work, clock: {}, ...options });
  const namesIn = ({ plan }) => plan.tests.map(({ name }) => name);

  test("a handler gets a GET of /, and its stream and its waitUntil are timed", async () => {
    const measured = await measure(
      "x.mjs",
      `export const setup = () => ({ size: 1e5 });
      export default {
        fetch(request, env, ctx) {
          if (request.method + new URL(request.url).pathname !== "GET/") throw new Error("not /");
          ctx.waitUntil(Promise.resolve().then(() => work(env.size * K)));
          let left = 3;
          const pull = (to) => left-- ? (work(env.size * K), to.enqueue(new Uint8Array(1))) : to.close();
          return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
        },
        scheduled() {},
      };`,
    );
    assertDoubled(measured, 4);
    assert.match(notesOf(measured), /fetch handler, with a GET of \/\. It answered with 200\./);
    assert.match(
      notesOf(measured),
      /fetch handler, so its other exports were not timed: scheduled\./,
    );
  });

  test("a Hono app gets a HAR's requests in turn, each with its cookie and a fresh body", async () => {
    const requests = harOf(
      {
        method: "POST",
        url: "https://a.test/cart/7",
        headers: [{ name: "Cookie", value: "user=ann" }],
        postData: { mimeType: "application/json", text: '{"item":"ü"}' },
      },
      { method: "GET", url: "https://a.test/missing" },
    );
    const source = `import { Hono } from "hono";
      import { getCookie } from "hono/cookie";
      let calls = 0;
      export default new Hono()
        .use((c, next) => {
          work(1e5 * K);
          if ((calls++ % 2 === 0) !== (c.req.method === "POST")) throw new Error("out of turn");
          return next();
        })
        .post("/cart/:id", async (c) => {
          const got = [c.req.param("id"), getCookie(c, "user"), (await c.req.json()).item];
          return c.json(got, got.join() === "7,ann,ü" ? 201 : 500);
        });`;
    const measured = await measure("x.mjs", source, { requests });
    assertDoubled(measured, 1);
    assert.match(notesOf(measured), /2 requests in turn\. It answered 1 with 201 and 1 with 404\./);
  });

  test("tinybench's tasks are tests, with their hooks, and nothing after their run()", async () => {
    const measured = await measure(
      "x.mjs",
      `import { Bench } from "tinybench";
      let [size, factor] = [0, 0];
      for (const name of ["first", "second"]) {
        const bench = new Bench({ name, time: 500, setup: () => (factor = K) });
        const beforeAll = async () => void (size += name === "first" ? 1e5 : 2e5);
        await bench.add("sum", () => work(size * factor), { beforeAll }).run();
        console.log(bench.table(), bench.tasks[0].result.latency.mean.toFixed(1));
      }
      size = 9e5;`,
    );
    assert.deepEqual(namesIn(measured), ["first > sum", "second > sum"]);
    assertDoubled(measured, 1, 2);
    assert.match(notesOf(measured), /Each of the file's tinybench tasks is a test/);
  });

  test("mitata's tasks are tests, one for each argument", async () => {
    const measured = await measure(
      "x.mjs",
      `import { bench, do_not_optimize, group, run, summary } from "mitata";
      summary(() => group("sums", () => {
        bench("of $n", function* (state) {
          const size = state.get("n") * 1e5 * K;
          yield () => do_not_optimize(work(size));
        }).range("n", 1, 3, 4);
      }));
      await run();`,
    );
    assert.deepEqual(namesIn(measured), ["sums > of 1", "sums > of 3"]);
    assertDoubled(measured, 1, 3);
  });

  test("vitest's tasks are tests, but for those that it skips", async () => {
    const measured = await measure(
      "x.bench.ts",
      `import { beforeAll, bench, describe } from "vitest";
      let factor: number;
      describe.each([2])("size %i", (size: number) => {
        beforeAll(() => { factor = K });
        bench("sum", async () => { work(size * unit * factor) }, { time: 5000 });
        bench.skip("slow", () => { throw new Error("skipped") });
      });
      const unit = 1e5;`,
    );
    assert.deepEqual(namesIn(measured), ["size 2 > sum"]);
    assertDoubled(measured, 2);
  });

  test("a handler that answers only with errors is not timed", async () => {
    const files = {
      "x.mjs": 'export default { fetch: () => new Response("no", { status: 404 }) }',
    };
    await assert.rejects(prepareScript(files, { engine }), /GET of \/ with 404.* Give --requests/);
  });
}
