// The file that --requests names.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { findStudy } from "../dist/study/study-file.js";
import { readRequests } from "../dist/workloads/script/requests.js";
import { folderOf, scratchFile, spectax } from "./support/cli.js";

const read = (contents) => readRequests(scratchFile("requests", contents));
const harOf = (...entries) => JSON.stringify({ log: { entries } });
const pairs = (all) => Object.entries(all).map(([name, value]) => ({ name, value }));

test("a list has URLs and paths, however it was saved", async () => {
  const text = "# shop\r\n /ü?a=1 \r\n\r\nHTTPS://me:secret@A.test/b#top\r//c";
  for (const saved of [text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")])
    assert.deepEqual(
      (await read(saved)).map(({ method, url }) => `${method} ${url}`),
      ["GET http://localhost/%C3%BC?a=1", "GET https://a.test/b", "GET http://localhost//c"],
    );
});

test("a HAR gives methods, headers and bodies, in the order in which they were sent", async () => {
  const har = harOf(
    {
      startedDateTime: "2024-01-01T00:00:02Z",
      request: {
        method: "POST",
        url: "https://a.test/late",
        headers: pairs({ ":authority": "a.test", Cookie: "a=1", "Content-Length": "9" }),
        postData: { mimeType: "text/plain", text: "ü" },
      },
    },
    { request: { method: "GET", url: "data:,a" } },
    { startedDateTime: "2024-01-01T00:00:01Z", request: { method: "GET", url: "https://a.test/" } },
  );
  const headers = { cookie: "a=1", "content-length": "2", "content-type": "text/plain" };
  for (const saved of [har, gzipSync(har), Buffer.from(`\ufeff${har}`, "utf16le")])
    assert.deepEqual(await read(saved), [
      { url: "https://a.test/", method: "GET", headers: [], body: undefined },
      {
        url: "https://a.test/late",
        method: "POST",
        headers: Object.entries(headers),
        body: "\xc3\xbc",
      },
    ]);
});

test("a bad file is refused by its place, and is never quoted", async () => {
  const post = (headers) =>
    harOf({ request: { method: "POST", url: "https://a.test/", headers: pairs(headers) } });
  for (const [contents, cause] of [
    ["/a\nGET /SECRET", /line 2 should be one URL/],
    ["a.test/SECRET", /line 1 should be one URL/],
    [Buffer.from("/SECRET\xfc", "latin1"), /neither UTF-8 nor UTF-16/],
    ["# SECRET\n", /no HTTP request/],
    ['{ "log": { "entries": [SECRET', /not JSON/],
    [post({ cookie: "a\nSECRET" }), /entry 1 has a method or a header/],
    [post({ "content-length": "5" }), /entry 1 was recorded without its body/],
    ["/SECRET\n".repeat(10_001), /over 10000 requests/],
    [Buffer.alloc(17 << 20, "/"), /over 16 MiB/],
  ])
    await assert.rejects(read(contents), ({ message }) => {
      assert.match(message, cause);
      return !message.includes("SECRET");
    });
});

test("a study file's requests are beside it, and only a script takes any", async () => {
  const folder = folderOf({ "study.yaml": "script: a.mjs\nrequests: urls.txt\nmitigations: none" });
  const fieldsWith = (options) => findStudy(join(folder, "study.yaml"), options).parts[0].fields;
  assert.equal(fieldsWith({}).requests, join(folder, "urls.txt"));
  assert.equal(fieldsWith({ suite: "octane" }).requests, undefined);
  const { status, stderr } = await spectax(["run", "--requests", "urls.txt", "--dry-run"]);
  assert.equal(status, 2);
  assert.match(stderr, /only a script's fetch handler takes requests/);
});
