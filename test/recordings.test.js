// Recordings and the network, with Node in the browser's place.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:http2";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { makeAuthority } from "../dist/engines/browser/certificates.js";
import { decoders } from "../dist/engines/browser/pages/encodings.js";
import { allowing, withWatcher } from "../dist/engines/browser/pages/inject.js";
import { readReplayIndex, replaySite } from "../dist/engines/browser/pages/replay.js";
import { Traffic, servePages } from "../dist/engines/browser/pages/serve.js";
import { startServer } from "../dist/engines/browser/server.js";
import { parseNetwork } from "../dist/study/network.js";
import { BadInput } from "../dist/system/errors.js";
import { inProject } from "../dist/system/paths.js";
import { outputOf } from "../dist/system/programs.js";
import { importRecording } from "../dist/workloads/recordings/index.js";
import { scratchFile, scratchFolder, spectax } from "./support/cli.js";
import { harOf, warcOf, zipOf } from "./support/pages.js";

process.env.XDG_CACHE_HOME = scratchFolder();

const imported = (name, contents) => importRecording(scratchFile(name, contents));

function textAt(site, url) {
  const { headers, body } = site.answer(new URL(url), "GET");
  return String(decoders[headers["content-encoding"]]?.(body) ?? body);
}

const page = '<iframe src="https://ads.example.org/f"></iframe>é';

test("a HAR is read however it was saved, with its redirects and encodings", async () => {
  const har = harOf([
    ["http://example.com/?session=SECRET", "", { Location: "https://www.example.com/" }, 301],
    ["https://www.example.com/", page, { "Content-Encoding": "br", ":status": "200" }],
    ["https://ads.example.org/f?slot=1&t=5", "one"],
    ["https://ads.example.org/f?slot=2&t=6", "two"],
    ["https://ads.example.org/blocked", undefined, {}, 0],
  ]);
  for (const bytes of [har, `\ufeff${har}`, Buffer.from(`\ufeff${har}`, "utf16le")]) {
    const folder = await imported("a.HAR", bytes);
    const [site, { pages, notes }] = [replaySite(folder), readReplayIndex(folder)];
    assert.deepEqual(Object.keys(pages), ["example.com"]);
    assert.deepEqual(notes, [{ kind: "recording", responses: 4, withoutBody: 0, otherSites: 1 }]);
    assert.equal(textAt(site, "https://www.example.com/"), page);
    assert.equal(textAt(site, "https://ads.example.org/f?slot=2&t=99"), "two");
  }
});

test("a WARC is read plain or compressed, whatever was done to its bodies", async () => {
  const zipped = gzipSync(page);
  const chunked = Buffer.concat(
    [`${zipped.length.toString(16)}\r\n`, zipped, "\r\n0\r\n\r\n"].map((each) => Buffer.from(each)),
  );
  const records = warcOf([
    ["https://a.test/robots.txt", "", {}, 404],
    ["https://a.test/", chunked, { "Content-Encoding": "gzip", "Transfer-Encoding": "chunked" }],
    ["https://a.test/br", brotliCompressSync(page), { "Content-Encoding": "br" }],
    ["https://a.test/decoded", page, { "Content-Encoding": "gzip" }],
  ]);
  for (const [name, parts] of [
    ["a.warc", records],
    ["a.warc.gz", records.map((each) => gzipSync(each))],
  ]) {
    const site = replaySite(await imported(name, Buffer.concat(parts)));
    assert.deepEqual(site.pages, { "a.test": { url: "https://a.test/" } });
    for (const path of ["", "br", "decoded"])
      assert.equal(textAt(site, `https://a.test/${path}`), page);
  }
});

test("the pages are those that a WACZ or Webrecorder's WARC names", async () => {
  const responses = warcOf([
    ["https://ads.example.org/f", "a frame"],
    ["https://a.test/", page],
  ]);
  const info = 'json-metadata: {"pages": [{"url": "https://a.test/"}]}\r\n';
  const head = `WARC/1.0\r\nWARC-Type: warcinfo\r\nContent-Length: ${info.length}\r\n\r\n`;
  const wacz = zipOf({
    "archive/data.warc.gz": gzipSync(Buffer.concat(responses)),
    "pages/pages.jsonl": '{"format": "json-pages-1.0"}\n{"url": "https://a.test/"}\n',
  });
  for (const [name, bytes] of [
    ["a.warc", Buffer.concat([Buffer.from(`${head}${info}\r\n\r\n`), ...responses])],
    ["a.wacz", wacz],
  ]) {
    const site = replaySite(await imported(name, bytes));
    assert.deepEqual(site.pages, { "a.test": { url: "https://a.test/" } });
    assert.equal(textAt(site, "https://a.test/"), page);
  }
});

test("a recording that is larger than the heap is read", async () => {
  const body = "x".repeat(500_000);
  const har = harOf(Array.from({ length: 200 }, (_, n) => [`https://a.test/${n}`, body]));
  const module = JSON.stringify(inProject("dist", "workloads", "recordings", "index.js"));
  const script = `console.log(await (await import(${module})).importRecording(process.argv[1]))`;
  const node = [process.execPath, "--max-old-space-size=48", "--input-type=module", "-e", script];
  const folder = (await outputOf([...node, scratchFile("a.har", har)])).trim();
  assert.equal(textAt(replaySite(folder), "https://a.test/199"), body);
});

test("a recording that cannot be replayed says why", async () => {
  for (const [name, contents, cause] of [
    ["a.har", harOf([["https://a.test/"]]), /no bodies/],
    ["a.har", harOf([["https://a.test/", "x"]]).slice(0, -9), /ends too soon/],
    ["a.har", '{"log":{"entries":[{}]}}', /entry 1: [^]*request/],
    ["a.har", "<html>", /cannot be replayed/],
    ["a.warc", "nothing of the kind", /no HTML page/],
    ["a.warc", warcOf([["https://a.test/", page]])[0].subarray(0, -20), /ends too soon/],
    ["a.wacz", "no zip", /cannot be replayed/],
  ])
    await assert.rejects(
      imported(name, contents),
      (error) => error instanceof BadInput && cause.test(error.message),
    );
});

test("--source and --network say what they take", async () => {
  const pages = ["run", "--engine", "chromium", "--suite", "pageload"];
  for (const [args, cause] of [
    [
      [...pages, "--source", "http://127.0.0.1:8000/page.html"],
      /no live page\. --source takes a folder/,
    ],
    [[...pages, "--network", "40"], /such as 40ms/],
    [[...pages, "--network", "cabel"], /mean "cable"/],
    [["run", "--network", "cable"], /only page loads have a network/],
  ]) {
    const { status, stderr } = await spectax(args);
    assert.deepEqual([status, cause.test(stderr)], [2, true], stderr);
  }
});

test("a recording is served over HTTP/2 under its own names, and what it lacks is counted", async () => {
  const site = replaySite(await imported("a.har", harOf([["https://a.test/", page]])));
  const [authority, traffic] = [await makeAuthority(), new Traffic()];
  const { port } = await startServer({ authority, serve: servePages(site, () => traffic) });
  const session = connect(`https://127.0.0.1:${port}`, {
    servername: "a.test",
    ca: authority.certificate,
  });
  const statusOf = async (path) => {
    const headers = { ":authority": "a.test", ":path": path, referer: "https://a.test/" };
    return (await once(session.request(headers).resume(), "response"))[0][":status"];
  };
  assert.deepEqual([await statusOf("/"), await statusOf("/x;id=SECRET?key=SECRET")], [200, 404]);
  session.destroy();
  assert.deepEqual([traffic.requests, traffic.unanswered], [2, ["https://a.test/x"]]);
});

test("a network holds bytes back for the set-up, the round trip and their own length", async () => {
  const body = Buffer.alloc(100_000, "x");
  const network = parseNetwork("50 ms, 8 Mbit");
  const { port } = await startServer({ network, serve: (_, __, response) => response.end(body) });
  const start = performance.now();
  const [response] = await once(get({ host: "127.0.0.1", port, agent: false }), "response");
  assert.ok((await buffer(response)).equals(body));
  assert.ok(performance.now() - start > 50 + 50 + 100 - 5);
});

const pass = { nonce: "N", calls: "https://a.test/s/" };

test("a policy gains only what the watcher needs", () => {
  for (const [policy, wanted] of [
    ["img-src *", "img-src *"],
    ["script-src 'unsafe-inline'", "script-src 'unsafe-inline'"],
    ["script-src 'self'", "script-src 'self'; script-src-elem 'self' 'nonce-N'"],
    [
      "default-src 'none'",
      `default-src 'none'; script-src-elem 'nonce-N'; connect-src ${pass.calls}`,
    ],
  ])
    assert.equal(allowing(pass, policy), wanted);
});

test("the watcher comes after the doctype, and never into a frame that has no script", () => {
  const watched = (html, isFrame) =>
    withWatcher({ headers: {}, body: Buffer.from(html, "latin1") }, "W", pass, isFrame);
  const { headers, body } = watched("<!-- a --><!DOCTYPE html><html><meta charset=latin1>é", false);
  assert.equal(
    body.toString("latin1"),
    '<!-- a --><!DOCTYPE html><html><script nonce="N">W</script><meta charset=latin1>é',
  );
  assert.equal(headers["content-type"], "text/html; charset=latin1");
  assert.equal(String(watched("<p>", true).body), "<p>");
});
