// Handlers and benchmark libraries' files, on Node.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addPart } from "../../dist/fleet/assignment.js";
import { readAllRecords } from "../../dist/records/folder.js";
import { filesOfPrepared, readPrepared } from "../../dist/workloads/script/prepared.js";
import { folderOf } from "../support/cli.js";
import { harOf, notesOf, requestsFile, testHandlersOn } from "../support/handler-cases.js";
import { measureScript, prelude, prepareScript } from "../support/script.js";

testHandlersOn("node");

const brief = { work: { warmup: 5, window: 20 } };
const echo = { "x.mjs": "export const fetch = (request) => new Response(request.url)" };

test("an arm that answers one request differently is in doubt, wherever that comes", async () => {
  const source = `${prelude}export default {
    fetch: ({ url }) => new Response(work(1e5) + (url.endsWith("b") ? "K" + K : "")) }`;
  const differs = async (list) => {
    const options = { ...brief, blocks: 2, clock: {}, requests: requestsFile(list) };
    return (await measureScript({ "x.mjs": source }, options)).effect.doubts.join();
  };
  assert.match(await differs("/a\n/b\n/c\n/d\n/e\n/f\n/g"), /result/);
  assert.doesNotMatch(await differs("/a\n/c"), /result/);
});

test("a handler that begins to refuse every request fails, and no record quotes one", async () => {
  const source = `let calls = 0;
    export default { fetch({ url, headers }) {
      console.error(decodeURI(url), headers.get("cookie"));
      return new Response("", { status: ++calls > 3 ? 429 : 200 });
    } }`;
  const headers = [{ name: "cookie", value: "id=biscuit" }];
  const requests = harOf({ method: "GET", url: "https://a.test/?t=p%C3%A4ssword", headers });
  const { failures, out } = await measureScript({ "x.mjs": source }, { ...brief, requests });
  assert.match(failures[0].message, /after 3 calls, the handler answered every request .* 429/);
  assert.doesNotMatch(JSON.stringify(readAllRecords(out)), /biscuit|ssword/);
});

test("requests are in the test's hash, are private, and travel to a host", async () => {
  const prepare = (list) => prepareScript(echo, { requests: requestsFile(list) });
  const hashOf = ({ job }) => job.plan.tests[0].hash;
  const here = await prepare("/a\n/b");
  assert.notEqual(hashOf(here), hashOf(await prepare("/a\n/c")));

  const copy = here.job.workload
    .argumentsFor(here.job.workload.tests)
    .find((file) => file.endsWith("requests.js"));
  for (const [, path] of filesOfPrepared(readPrepared(join(copy, ".."))))
    assert.equal(statSync(path).mode & 0o077, 0);

  const bundle = new Map();
  const fields = await addPart(bundle, here.study.parts[0]);
  assert.equal(fields.requests, undefined);
  const sent = [...bundle].filter(([place]) => place.startsWith(join(fields.script, "..")));
  const host = folderOf(
    Object.fromEntries(sent.map(([place, { source }]) => [place, readFileSync(source)])),
  );
  const there = await prepareScript(echo, { script: join(host, fields.script) });
  assert.equal(hashOf(there), hashOf(here));
  assert.match(notesOf(there.job), /2 requests in turn/);
});

test("what cannot be timed as it is written is refused by name", async () => {
  const tiny = 'import { Bench } from "tinybench"; const bench = new Bench();';
  const mitata = 'import { bench, run } from "mitata";';
  for (const [source, cause, options] of [
    [
      "export const run = () => 1",
      /Requests are for a script that has/,
      { requests: requestsFile("/") },
    ],
    ['export default { fetch: () => "text" }', /the handler gave no Response/],
    [`${tiny} await bench.add("a", () => 1, { beforeEach() {} }).run()`, /beforeEach of "a"/],
    [`${tiny} bench.add("a", () => 1)`, /imports tinybench, but runs no task/],
    [
      `${tiny} export const run = () => bench.add("a", () => 1).run()`,
      /a benchmark calls a benchmark library/,
    ],
    [
      `${mitata} bench("a", function* () { yield { 0: () => 1, bench: (x) => x } }); await run()`,
      /computed parameters of "a"/,
    ],
    ['import { bench, vi } from "vitest"; bench("a", vi.fn())', /vitest's vi is not supported/],
  ])
    await assert.rejects(prepareScript({ "x.mjs": source }, options), cause);
});

test("a file that fails for lack of its library's results is timed, and the report says so", async () => {
  const source = `import { Bench } from "tinybench";
    const bench = new Bench().add("a", () => 1);
    bench.runSync();
    bench.results[0].latency.samples[0].toFixed();`;
  const { job } = await prepareScript({ "x.mjs": source });
  assert.match(notesOf(job), /any later tasks were not found/);
});

test("a file that saves its library's results is stopped before it replaces real ones", async () => {
  const source = `import { Bench } from "tinybench";
    import { writeFile } from "node:fs/promises";
    const bench = new Bench().add("a", () => 1);
    await bench.run();
    await writeFile(new URL("results.json", import.meta.url), JSON.stringify(bench.results));`;
  const { job, folder } = await prepareScript({ "x.mjs": source, "results.json": "real" });
  assert.equal(readFileSync(join(folder, "results.json"), "utf8"), "real");
  assert.deepEqual(
    job.plan.tests.map(({ name }) => name),
    ["a"],
  );
});
