// Real Chromium and Firefox, which are installed if they are missing.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { hosted } from "../../dist/engines/browser/hosted.js";
import { openEngine } from "../../dist/engines/index.js";
import { launch } from "../../dist/engines/launch.js";
import { processOf, withProbe } from "../../dist/prove/probes.js";
import { statusOf } from "../../dist/prove/speculation-control.js";
import { selectMitigations } from "../../dist/study/catalogue.js";
import { ownPages } from "../../dist/study/pages-file.js";
import { runToEnd } from "../../dist/system/child.js";
import { ensureLauncher } from "../../dist/system/launcher.js";
import { isRoot } from "../../dist/system/platform.js";
import { isAlive, treeOf } from "../../dist/system/process-tree.js";
import { reportOn, scratchFile, scratchFolder, spectax, textReportOn } from "../support/cli.js";
import { proofWith, proofsOf, scoresOfStandIn } from "../support/engines.js";
import { loadPage, pageOf, useOwnProfiles } from "../support/pages.js";
import { skipFileIfLacking } from "../support/programs.js";
import { until } from "../support/wait.js";

await skipFileIfLacking("chromium", "firefox-esr");

const chromium = await openEngine("chromium");
const hasSandbox = !(await chromium.flagsInForce([])).includes("--no-sandbox");

const profiles = useOwnProfiles();
const commandWith = async (...flags) => (await launch(chromium, { flags, launcher: [] })).argv;
const load = (folder, page, temperature, ...flags) =>
  loadPage(chromium, folder, { page, temperature, flags });

const slowFrame = "<script>spectaxReady = new Promise((done) => setTimeout(done, 1500))</script>";

describe("Chromium's proofs", () => {
  const sandbox = hasSandbox ? ["renderer-sandbox"] : [];
  for (const names of [
    ["site-isolation", "origin-isolation"],
    ["cross-origin-isolation", ...sandbox],
    ["jitless", "no-optimizer"],
  ]) {
    test(`${names} are verified`, async () => {
      const proofs = await proofsOf(chromium, selectMitigations(names));
      assert.deepEqual(
        proofs.map(({ mitigation, proof }) => [mitigation, proof]),
        names.map((name) => [name, "verified"]),
      );
    });
  }

  for (const name of ["site-isolation", "origin-isolation", "cross-origin-isolation", ...sandbox]) {
    test(`${name} is contradicted if its arms turn out the same`, async () => {
      assert.equal(
        (await proofWith(chromium, name, { on: ["--mute-audio"] })).proof,
        "contradicted",
      );
    });
  }

  test("origin-isolation is contradicted where origins have their own processes anyway", async () => {
    const keyed = "--enable-features=OriginKeyedProcessesByDefault";
    const arms = { on: [`${keyed},StrictOriginIsolation`], off: [keyed] };
    assert.equal((await proofWith(chromium, "origin-isolation", arms)).proof, "contradicted");
  });

  test("a switch, feature or V8 flag that it would ignore is named", async () => {
    const objections = await Promise.all(
      [
        "--site-per-proces",
        "--enable-features=StrictOriginIsolation,StrictOrginIsolation",
        "--js-flags=--no-opt --jitles",
      ].map((flag) => chromium.objectionTo([flag])),
    );
    assert.deepEqual(objections, [
      "this Chromium has no switch --site-per-proces",
      "this Chromium has no feature StrictOrginIsolation",
      "this Chromium has no V8 flag jitles",
    ]);
  });

  test("a build's own field trials are off", async () =>
    assert.ok((await commandWith()).includes("--disable-field-trial-config")));

  test("speculation controls go to the browser, and not to the server of its pages", async () => {
    const { argv } = await launch(chromium, { flags: [], launcher: ["--keep", "--ssbd=on"] });
    const host = argv.findIndex((word) => word.endsWith("host.js"));
    assert.deepEqual(argv.slice(1, host - 1), ["--keep", "--scratch", "--"]);
    assert.deepEqual(argv.slice(host + 2, host + 4), [await ensureLauncher(), "--ssbd=on"]);
  });
});

describe("page loads", () => {
  test("a study gives every metric, and isolation adds a process for each site", async () => {
    const out = scratchFolder();
    const options = [
      "--suite",
      "pageload:sites-4",
      "--mitigation",
      "site-isolation",
      "--blocks",
      "1",
    ];
    const { status, stdout } = await spectax([
      "run",
      "--engine",
      "chromium",
      ...options,
      "--out",
      out,
    ]);
    assert.match(stdout, /^memory +site-isolation +-?[\d.]+%/m);
    assert.match(await textReportOn(out), /^memory +site-isolation .* verified/m);
    assert.equal(status, 0);

    const { effects, levels } = await reportOn(out);
    const controls = effects.filter(({ kind, test }) => kind === "control" && test === null);
    assert.deepEqual(
      controls.map(({ metric, blocks }) => [metric, blocks]),
      ["time", "cpu", "memory", "fcp", "lcp", "load", "processes"].map((metric) => [metric, 1]),
    );
    const [baseline, , isolated] = levels.filter(({ metric }) => metric === "processes");
    assert.ok(isolated.value - baseline.value > 2.5, JSON.stringify(levels));
  });

  for (const [page, temperature, ...flags] of [
    ["article", "cold", "--spectax-isolate-pages"],
    ["nested", "cold"],
    ["messages", "cold"],
    ["navigation", "cold"],
    ["application", "warm"],
  ]) {
    test(`${page} loads, ${temperature}`, async () => {
      const metrics = await load(ownPages, page, temperature, ...flags);
      assert.ok(metrics.time >= metrics.load && metrics.load > 0 && metrics.cpu > 0);
    });
  }

  test("a user's page is ready when its slowest frame says so, however it was saved", async () => {
    const folder = pageOf(
      Buffer.from('\ufeff<iframe src="http://b.test/é 1.html"></iframe>', "utf16le"),
      {
        "é 1.html": slowFrame,
      },
    );
    assert.ok((await load(folder, "p")).time > 1500);
  });

  test("a frame that is added just after the load event counts", async () => {
    const add = "document.body.innerHTML = '<iframe src=http://b.test/late.html></iframe>'";
    const folder = pageOf(`<body onload="setTimeout(() => ${add}, 50)">`, {
      "late.html": slowFrame,
    });
    assert.ok((await load(folder, "p")).time > 1500);
  });

  test("a frame over https fails the load", async () => {
    await assert.rejects(
      load(pageOf('<iframe src="https://b.test/"></iframe>'), "p"),
      /needs an http URL/,
    );
  });

  test("a frame from a site that is not listed fails the load", async () => {
    await assert.rejects(load(pageOf('<iframe src="http://c.test/"></iframe>'), "p"), {
      kind: "error",
      message: /opened http:\/\/c\.test\/, and its site is not listed/,
    });
  });
});

describe("a browser that fails leaves no process and no profile", () => {
  const faults = {
    "the browser crashes": [
      (_, browser) => process.kill(browser, "SIGKILL"),
      "crash",
      /ended \(SIGKILL/,
    ],
    "the renderer crashes": [
      (page) => process.kill(page, "SIGKILL"),
      "crash",
      /page's process died/,
    ],
    "the renderer hangs": [(page) => process.kill(page, "SIGSTOP"), "hang", /no answer/],
  };
  for (const [name, [cause, kind, message]] of Object.entries(faults)) {
    test(name, async () => {
      let processes;
      await withProbe(await commandWith(), ["ballast.js"], async (worker) => {
        const page = await processOf(worker);
        processes = treeOf(worker.pid);
        const host = processes.find((pid) => readlinkSync(`/proc/${pid}/exe`) === process.execPath);
        const [, browser] = treeOf(host);
        assert.equal(readdirSync(profiles).length, 1);
        if (isRoot() && hasSandbox) assert.match(statusOf(browser, "Uid"), /^65534/);
        cause(page, browser);
        if (kind === "hang") worker.limits.patience = 1000;
        await assert.rejects(kind === "hang" ? worker.finish() : worker.receive(), {
          kind,
          message,
        });
      });
      await until(() => !isAlive(processes[0]), "the launcher to end");
      assert.deepEqual([processes.filter(isAlive), readdirSync(profiles)], [[], []]);
    });
  }
});

describe("the sandbox is never dropped silently", () => {
  test("a browser that has none is refused", async () => {
    const browser = scratchFile(
      "chromium",
      "#!/bin/sh\necho No usable sandbox! >&2; exit 1",
      0o755,
    );
    const { argv } = await hosted({ kind: "chromium", argv: [browser], givesUpRoot: false });
    const kept = [await ensureLauncher(), "--keep", "--scratch", "--", ...argv];
    await assert.rejects(runToEnd(kept, { patience: 60_000 }), /no usable sandbox\. Allow/);
  });

  test("a snap, which cannot see its profile, is refused", async () => {
    const snap = scratchFile("snap", readFileSync("/bin/true"), 0o755);
    const { status, stderr } = await spectax(["verify", "--engine", `chromium=${snap}`]);
    assert.match(stderr, /is a snap/);
    assert.equal(status, 2);
  });

  test(
    "root says when it has to do without",
    { skip: !isRoot() && "this is not root" },
    async () => {
      const args = ["verify", "--engine", "chromium", "--mitigation", "renderer-sandbox"];
      const { status, stderr } = await spectax(args, { env: { TMPDIR: scratchFolder() } });
      assert.match(stderr, /Warning: The sandbox is off[^]*renderer-sandbox is unavailable/);
      assert.equal(status, 1);
    },
  );
});

test("Chromium runs JetStream's driver", async () => {
  assert.deepEqual(await scoresOfStandIn(chromium), { whole: 700, sort: 123.456789, await: 20 });
});

for (const [engine, mitigation, scoring] of [
  ["chromium", "no-optimizer", "paired"],
  ["firefox", "call-fence", "official"],
  ["firefox", "site-isolation", "paired"],
]) {
  test(`${engine} runs Octane with ${scoring} scoring, and is not pinned`, async () => {
    const out = scratchFolder();
    const options = ["--engine", engine, "--mitigation", mitigation, "--scoring", scoring];
    const brief = [
      "--suite",
      `octane:regexp${scoring === "paired" ? ",richards" : ""}`,
      "--blocks",
      "1",
      "--out",
      out,
    ];
    assert.equal((await spectax(["run", ...options, ...brief])).status, 0);
    const [{ proof, blocks }] = (await reportOn(out)).effects;
    assert.deepEqual([proof, blocks], ["verified", 1]);
    const [file] = readdirSync(join(out, "records"));
    assert.match(readFileSync(join(out, "records", file), "utf8"), /"pinnedCpu":null/);
  });
}
