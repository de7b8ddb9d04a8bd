// Ordinary pages and recordings, in real browsers.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { openEngine } from "../../dist/engines/index.js";
import { describeNotes } from "../../dist/report/notes.js";
import { pageLoads } from "../../dist/workloads/pages.js";
import { findProgram } from "../../dist/system/programs.js";
import { importRecording } from "../../dist/workloads/recordings/index.js";
import { reportOn, scratchFile, scratchFolder, spectax, textReportOn } from "../support/cli.js";
import { harOf, loadPage, pageOf, useOwnProfiles } from "../support/pages.js";
import { skipFileIfLacking } from "../support/programs.js";

await skipFileIfLacking("chromium", "firefox-esr");
const [chromium, firefox] = [await openEngine("chromium"), await openEngine("firefox")];
useOwnProfiles();

const slow = "<script>spectaxReady = new Promise((done) => setTimeout(done, 1200))</script>";
const script = { "Content-Type": "text/javascript" };

describe("an ordinary page is measured", () => {
  test("through every kind of redirect", async () => {
    const folder = pageOf('<meta http-equiv=refresh content="1;url=2.html">', {
      "2.html": '<script>location.replace("http://b.test/3.html")</script>',
      "3.html": "<body onload=\"setTimeout(() => location = '4.html', 100)\">",
      "4.html": '<meta http-equiv=refresh content="0;url=5.html">',
      "5.html": slow,
    });
    assert.ok((await loadPage(chromium, folder)).time > 2300);
  });

  test("through a Refresh header", async () => {
    const har = harOf([
      ["https://example.com/", "<p>Moved", { Refresh: "1; url=/next" }],
      ["https://example.com/next", slow],
    ]);
    const folder = await importRecording(scratchFile("a.har", har));
    const options = { page: "example.com", launcher: await firefox.launcherForHttps() };
    assert.ok((await loadPage(firefox, folder, options)).time > 2200);
  });

  test("with a policy, a dialog, a prefetch, and frames that run no script", async () => {
    const html = `<meta http-equiv=Content-Security-Policy content="default-src 'none'; script-src 'self' 'inline-speculation-rules'; frame-src *">
      <script type=speculationrules>{"prefetch": [{"urls": ["next.html"]}]}</script>
      <script src=ask.js></script><iframe sandbox src=http://b.test/next.html></iframe>`;
    const folder = pageOf(html, { "ask.js": "confirm(); alert()", "next.html": slow });
    assert.ok((await loadPage(chromium, folder)).time > 0);
  });

  test("when its service worker makes the warm load's document", async () => {
    const register = `<script>spectaxReady = navigator.serviceWorker.register("sw.js").then(() => navigator.serviceWorker.ready)</script>`;
    const worker = `onfetch = (event) => event.respondWith(new Response(${JSON.stringify(slow)}, { headers: { "content-type": "text/html" } }))`;
    const { time, traffic } = await loadPage(chromium, pageOf(register, { "sw.js": worker }), {
      temperature: "warm",
    });
    assert.ok(time > 1200 && traffic.requests <= 1);
  });

  test("and its failed requests are named, as are the frames that a browser saved", async () => {
    const html = `<script src=app.js></script><script src="https://cdn.test/lib.js?key=1"></script>
      <iframe src="Page_files/ad.html"></iframe>`;
    const folder = pageOf(html, { "Page_files/ad.html": "" });
    const { traffic } = await loadPage(chromium, folder);
    assert.deepEqual(traffic.unanswered, ["http://a.test/app.js", "https://cdn.test/lib.js"]);
    assert.match(describeNotes(pageLoads(folder)).join(), /saved 1 frame.* now same-site/);
  });
});

test("a page waits for each of its round trips, and confirms their length", async (t) => {
  // One each for the connection, the document and these.
  const html = `<script>spectaxReady = (async () => {
    for (let n = 0; n < 8; n++) await (await fetch("data.txt?" + n)).text();
  })()</script>`;
  const folder = pageOf(html, { "data.txt": "x" });
  const { time, traffic } = await loadPage(chromium, folder, { network: "200ms" });
  t.diagnostic(`ten round trips of 200 ms took ${Math.round(time)} ms`);
  assert.ok(time > 0.9 * 10 * 200 && traffic.roundTripMs > 0.9 * 200);
});

test("a page that cannot load says why", async () => {
  const folder = pageOf('<script>location = "data.json"</script>', { "data.json": "{}" });
  await assert.rejects(loadPage(chromium, folder), /data\.json, and that is no HTML page/);
});

const recording = harOf([
  ["http://example.com/", "", { Location: "https://example.com/?token=SECRET" }, 301],
  [
    "https://example.com/?token=SECRET",
    '<script src="https://cdn.example.net:8443/a.js"></script><iframe src="https://example.org/"></iframe><img src="/gone.png?u=SECRET">',
    {
      "Content-Encoding": "gzip",
      "Set-Cookie": "id=SECRET",
      "Content-Security-Policy": "default-src https:",
    },
  ],
  [
    "https://cdn.example.net:8443/a.js",
    `const [{ nextHopProtocol }] = performance.getEntriesByType("navigation");
     if (nextHopProtocol !== "h2" || !isSecureContext) spectaxReady = Promise.reject(nextHopProtocol);`,
    script,
  ],
  ["https://example.org/", "<p>an advert"],
]);

test("Firefox replays a recording over HTTP/2, across a network", async () => {
  const folder = await importRecording(scratchFile("a.har", recording));
  const options = {
    page: "example.com",
    launcher: await firefox.launcherForHttps(),
    network: "50ms",
  };
  const { time, traffic } = await loadPage(firefox, folder, options);
  assert.deepEqual([...new Set(traffic.unanswered)], ["https://example.com/gone.png"]);
  assert.ok(traffic.roundTripMs > 45 && time > 8 * 50);
});

test("a study of a recording names its network and its lost requests, and keeps no credential", async () => {
  const out = scratchFolder();
  const pages = [
    "--suite",
    "pageload",
    "--source",
    scratchFile("a.har", recording),
    "--network",
    "cable",
  ];
  const study = ["--engine", "chromium", "--mitigation", "site-isolation", "--blocks", "1"];
  const { status, stdout, stderr } = await spectax(["run", ...pages, ...study, "--out", out]);
  assert.equal(status, 0, stdout + stderr);
  assert.match(
    await textReportOn(out),
    /1 of 5 requests had no answer\n +https:\/\/example\.com\/gone\.png/,
  );
  const { studies, levels } = await reportOn(out);
  assert.ok(studies[0].traffic[0].roundTripMs > 26);
  const [baseline, , isolated] = levels.filter(({ metric }) => metric === "processes");
  assert.ok(isolated.value > baseline.value);
  const files = ["report.html", join("records", readdirSync(join(out, "records"))[0])];
  for (const file of files) assert.doesNotMatch(readFileSync(join(out, file), "utf8"), /SECRET/);
});

test("a dry run of a recording in Firefox installs no certutil", async () => {
  const [bin, cache] = [scratchFolder(), scratchFolder()];
  for (const name of ["cc", "as", "ld", "flock", "firefox-esr"])
    symlinkSync(findProgram(name), join(bin, name));
  const pages = ["--suite", "pageload", "--source", scratchFile("a.har", recording)];
  const { status, stdout, stderr } = await spectax(
    ["run", "--engine", "firefox", ...pages, "--mitigation", "site-isolation", "--dry-run"],
    { env: { PATH: bin, XDG_CACHE_HOME: cache } },
  );
  assert.deepEqual([status, /--load /.test(stdout)], [0, true], stderr);
  assert.match(stderr, /would first install NSS's certutil/);
});

test("a recorded page that fails tells nothing of its tokens or cookies", async () => {
  const html = `<img src="https://a.test/d/9d8c7b6a5f4e3d2c/hush.png">
    <script>spectaxReady = import("https://a.test/m.js?k=hush").catch((error) => { throw error + document.cookie })</script>`;
  const har = harOf([
    ["https://a.test/d/1a2b3c4d5e6f/hush?k=hush", html, { "Set-Cookie": "id=hush" }],
  ]);
  const out = scratchFolder();
  const { stdout, stderr } = await spectax([
    ...[
      "run",
      "--engine",
      "chromium",
      "--suite",
      "pageload",
      "--source",
      scratchFile("a.har", har),
    ],
    ...["--mitigation", "none", "--blocks", "1", "--out", out],
  ]);
  assert.match(stdout, /promise was rejected \(TypeError, https:\/\/a\.test\/m\.js\)/);
  const files = ["report.html", join("records", readdirSync(join(out, "records"))[0])];
  const written = files.map((file) => readFileSync(join(out, file), "utf8"));
  assert.doesNotMatch([stdout, stderr, ...written].join(), /hush|1a2b3c4d5e6f/);
});
