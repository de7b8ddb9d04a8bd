// Engines where other distributions than Debian 12 keep them.

import assert from "node:assert/strict";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { programBehind } from "../dist/engines/browser/hosted.js";
import { shellsOn } from "../dist/engines/spidermonkey.js";
import { packaged } from "../dist/engines/stock.js";
import { folderOf } from "./support/cli.js";

const compiled = "\u007fELF";

function systemOf(programs) {
  const root = folderOf(programs);
  for (const name of readdirSync(root, { recursive: true })) chmodSync(join(root, name), 0o755);
  return (path) => join(root, path);
}

test("the browser is found behind a compiled launcher, as on Arch, and behind a script", () => {
  const at = systemOf({
    "bin/chromium": compiled,
    "bin/chromium-browser": "#!/bin/sh",
    "bin/my-build": compiled,
    "lib/chromium/chromium": compiled,
  });
  assert.deepEqual(
    ["chromium", "chromium-browser", "my-build"].map((name) =>
      programBehind(at(`bin/${name}`), "chromium"),
    ),
    ["lib/chromium/chromium", "lib/chromium/chromium", "bin/my-build"].map(at),
  );
});

test("a snap does not hide a browser that works, and is named where it is alone", async () => {
  const at = systemOf({ "bin/snap": compiled, "opt/chrome": compiled });
  const find = (...programs) =>
    packaged({ programs: programs.map(at), open: async (path) => programBehind(path) }).find();
  assert.equal(await find("bin/snap", "opt/chrome"), at("opt/chrome"));
  await assert.rejects(find("bin/snap"), /is a snap/);
});

test("SpiderMonkey's shell is the release's own, on PATH or off it", () => {
  const [bookworm, trixie] = ["bookworm", "trixie"].map((name) =>
    shellsOn(`VERSION_CODENAME=${name}`),
  );
  assert.deepEqual(
    [bookworm.debianPackage, trixie.debianPackage],
    ["libmozjs-102-dev", "libmozjs-128-dev"],
  );
  assert.match(trixie.programs.join(), /\/usr\/lib\/\w+-linux-gnu\/mozjs-128\/js128/);
});
