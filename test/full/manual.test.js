// Runs the manual's examples. One that would measure is run with --dry-run.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { parse } from "shell-quote";
import { findBuiltD8 } from "../../dist/engines/d8/build.js";
import { readHosts } from "../../dist/fleet/hosts-file.js";
import { readPages } from "../../dist/study/pages-file.js";
import { inProject } from "../../dist/system/paths.js";
import { folderOf, spectax } from "../support/cli.js";
import { blocksOf, pages } from "../support/manual.js";
import { harOf } from "../support/pages.js";
import { lacking } from "../support/programs.js";

function commandsOf(page) {
  const lines = blocksOf(page, "sh").join("").replaceAll("\\\n", "").split("\n");
  return lines
    .map((line) => /^(?:spectax|npm start(?: --)?)( .*|$)/.exec(line)?.[1])
    .filter((rest) => rest !== undefined)
    .map((rest) => parse(rest).filter((word) => typeof word === "string"))
    .map((args) => (args.length === 0 ? ["run"] : args));
}

const script = "function run() { return Math.random(); }";
const cwd = folderOf({
  "my-code.js": script,
  "load.js": script,
  "x.js": script,
  "render.mjs": blocksOf("docs/guide.md", "js")[0],
  "idea.yaml": blocksOf("docs/building.md", "yaml")[0],
  "hosts.yaml": "unused.invalid",
  "hosts.txt": "unused.invalid",
  "news.har": harOf([["https://news.test/", "<p>News"]]),
});
symlinkSync(inProject("node_modules"), join(cwd, "node_modules"));
for (const name of ["results", "lab-results", "cluster-results"]) {
  cpSync(inProject("test", "samples", "version-1"), join(cwd, name, "study"), { recursive: true });
}
cpSync(inProject("reports", "reference"), join(cwd, "reports", "reference"), { recursive: true });

/** These need a host, a network or a build. */
function reasonToSkip([command, ...rest]) {
  if (command === "doctor" && rest.includes("--hosts")) return "ssh.test.js has it";
  if (/jetstream|speedometer|isolate-or-harden/.test(rest.join())) return "it would clone a suite";
  const programs = rest.join(" ").match(/\b(bzip2|openssl)\b/g) ?? [];
  if (lacking(...programs)) return lacking(...programs);
  if (command === "build" && rest.length > 0) return "it would build V8";
  return ["build", "d8", "verify"].includes(command) && !findBuiltD8() && "d8 is not built";
}

for (const page of [...pages, "test/samples/release/README.md"]) {
  describe(page, () => {
    for (const args of commandsOf(page)) {
      test(`spectax ${args.join(" ")}`, { skip: reasonToSkip(args) }, async (t) => {
        const { status, stderr } = await spectax(
          ["run", "profile"].includes(args[0]) ? [...args, "--dry-run"] : args,
          { cwd },
        );
        const obstacle = /^spectax: ((ssbd|stibp) is unavailable.*)/m.exec(stderr);
        if (obstacle) return t.skip(obstacle[1]);
        assert.equal(status, 0, stderr);
      });
    }

    for (const block of blocksOf(page, "yaml")) {
      const skip = /binary: \S+chrome/.test(block) && lacking("chromium");
      test(`the file that starts with ${block.split("\n")[0]}`, { skip }, async () => {
        const folder = folderOf({ "pages.yaml": block, "index.html": "" });
        const file = join(folder, "pages.yaml");
        // The stock browser stands in for a build of the reader's own.
        const [, binary] = /binary: (\S+chrome)/.exec(block) ?? [];
        if (binary) {
          mkdirSync(dirname(join(folder, binary)), { recursive: true });
          symlinkSync("/usr/lib/chromium/chromium", join(folder, binary));
        }
        if (/^hosts:/m.test(block)) return assert.ok(readHosts(file).length > 0);
        if (/^sites:/m.test(block)) return assert.ok(readPages(folder).sites.length > 0);
        const { status, stderr } = await spectax(["run", file, "--dry-run"]);
        assert.equal(status, 0, stderr);
      });
    }
  });
}
