// Recorded pages whose frames depend on how they are replayed, in real browsers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { openEngine } from "../../dist/engines/index.js";
import { reportOn, scratchFile, scratchFolder, spectax, textReportOn } from "../support/cli.js";
import { harOf, loadPage, pageOf, useOwnProfiles } from "../support/pages.js";
import { skipFileIfLacking } from "../support/programs.js";
import { imported, script } from "../support/recordings.js";

await skipFileIfLacking("chromium", "firefox-esr");
useOwnProfiles();

const show = `const show = (name) => new Promise((onload) => document.body.append(
  Object.assign(document.createElement("iframe"), { src: "https://" + name + ".test/", onload })));`;

/** Each shows a frame only if it is replayed as it was recorded. */
const ways = {
  desktop: `matchMedia("(width: 1366px) and (height: 768px)").matches && show("desktop")`,
  sampled: `Math.abs(Math.random() - 0.5) < 0.4 && show("sampled")`,
  dated: `new Date().getFullYear() === 2024 && new Date(0).getTime() === 0 && show("dated")`,
  timed: `Math.abs(Date.now() - performance.timing.navigationStart - performance.now()) < 1000 && show("timed")`,
  cookie: `(document.cookie = "a=1; expires=" + new Date(Date.now() + 1e6).toUTCString(), document.cookie && show("cookie"))`,
  posted: `ask("Viewer").then(() => ask("Slots")).then(show)`,
  padded: `new Promise((done) => { const name = "cb" + Date.now(); window[name] = done; add("https://api.test/?callback=" + name) }).then(show)`,
  brotli: `new Promise((done) => { window.brotli = done; add("/app.js") }).then(show)`,
};

const page = `<!doctype html><body><script>${show}
  const ask = async (name) => (await fetch("/graphql", { method: "POST", body: JSON.stringify({ name }) })).text();
  const add = (src) => document.body.append(Object.assign(document.createElement("script"), { src }));
  spectaxReady = Promise.all([${Object.values(ways)}]);</script>`;

const answering = (name, answer) => [
  "https://shop.test/graphql",
  answer,
  { "Content-Type": "text/plain" },
  200,
  { posted: { text: JSON.stringify({ name }) } },
];
const frames = Object.keys(ways).map((name) => [`https://${name}.test/`, "<p>An advert"]);

const recording = harOf([
  ["https://shop.test/", page],
  answering("Viewer", "nobody"),
  answering("Slots", "posted"),
  ["https://api.test/?callback=cb1", 'cb1("padded")', script],
  [
    "https://shop.test/app.js",
    brotliCompressSync('brotli("brotli")').toString("base64"),
    { ...script, "Content-Encoding": "br" },
    200,
    { content: { encoding: "base64" } },
  ],
  ...frames,
  ["https://scrolled.test/", "<p>", {}, 200, { at: 20_000 }],
]);

for (const name of ["chromium", "firefox"]) {
  test(`${name} loads every frame of a page that depends on its screen, its clock and its answers`, async () => {
    const engine = await openEngine(name);
    const options = { page: "shop.test", launcher: await engine.launcherForHttps?.() };
    const { traffic } = await loadPage(engine, await imported("a.har", recording), options);
    const { frames: found, scripts, missingFrames, laterFrames } = traffic.fidelity;
    assert.deepEqual([missingFrames, traffic.unanswered, traffic.errors], [[], [], []]);
    assert.deepEqual([found.loaded, scripts.loaded, laterFrames], [frames.length, 2, 1]);
  });
}

test("a page that never shows its frames says so, names its error, and passes no limit", async () => {
  const images = Array.from({ length: 12 }, (_, n) => `https://shop.test/${n}.png`);
  const html = `${images.map((url) => `<img src=${url}>`).join("")}<script src=/app.js></script><script>start("hush")</script>`;
  const har = harOf([
    ["https://shop.test/", html],
    ...images.map((url) => [url, "x", { "Content-Type": "image/png" }]),
    ...frames,
  ]);
  const out = scratchFolder();
  const { status, stdout } = await spectax([
    ...[
      "run",
      "--engine",
      "chromium",
      "--suite",
      "pageload",
      "--source",
      scratchFile("a.har", har),
    ],
    ...[
      "--mitigation",
      "site-isolation",
      "--max-overhead",
      "10000%",
      "--blocks",
      "2",
      "--out",
      out,
    ],
  ]);
  assert.equal(status, 5, stdout);
  assert.match(stdout, /had only 0 of 8 cross-site frames/);
  const text = await textReportOn(out);
  assert.match(text, /had 0 of 8 cross-site frames[^]*never came\n +https:\/\/brotli\.test\//);
  assert.match(text, /uncaught errors\n +ReferenceError in https:\/\/shop\.test\/\n/);
  assert.match(text, /The viewport was 1366×768/);
  assert.ok((await reportOn(out)).effects[0].doubts.includes("missing-frames"));
});

test("a load fails if its page finds another viewport", async () => {
  const options = { flags: ["--force-device-scale-factor=2"] };
  await assert.rejects(
    loadPage(await openEngine("chromium"), pageOf("<p>"), options),
    /the page found a viewport of \d+x\d+, not 1366x768/,
  );
});
