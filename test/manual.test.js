// Runs the manual's examples. One that would measure is run with --dry-run.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { parse } from "shell-quote";
import { findBuiltD8 } from "../dist/engines/d8/build.js";
import { installPackages, missingPackages } from "../dist/system/tools/system-packages.js";
import { readHosts } from "../dist/fleet/hosts-file.js";
import { readPages } from "../dist/study/pages-file.js";
import { inProject } from "../dist/system/paths.js";
import { folderOf, spectax } from "./support/cli.js";

const pages = [
  "README.md",
  "NOTICES.md",
  ...readdirSync(inProject("docs")).map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(inProject(page), "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(
    ([, block]) => block,
  );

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
  "hosts.yaml": "unused.invalid",
});
for (const name of ["results", "lab-results", "cluster-results"]) {
  cpSync(inProject("test", "samples", "version-1"), join(cwd, name, "study"), { recursive: true });
}
cpSync(inProject("reports", "reference"), join(cwd, "reports", "reference"), { recursive: true });
await installPackages(
  missingPackages({ bzip2: "bzip2", openssl: "openssl", chromium: "chromium" }),
);

/** These need a host, a network or a build. */
function reasonToSkip([command, ...rest]) {
  if (command === "doctor" && rest.includes("--hosts")) return "ssh.test.js has it";
  if (/jetstream/.test(rest.join())) return "it would clone JetStream";
  if (command === "build" && rest.length > 0) return "it would build V8";
  return ["build", "d8", "verify"].includes(command) && !findBuiltD8() && "d8 is not built";
}

for (const page of pages) {
  describe(page, () => {
    for (const args of commandsOf(page)) {
      test(`spectax ${args.join(" ")}`, { skip: reasonToSkip(args) }, async () => {
        const { status, stderr } = await spectax(
          args[0] === "run" ? [...args, "--dry-run"] : args,
          { cwd },
        );
        // This host may be unable to toggle what an example names.
        if (!/^spectax: (ssbd|stibp) is unavailable/m.test(stderr)) assert.equal(status, 0, stderr);
      });
    }

    for (const block of blocksOf(page, "yaml")) {
      test(`the file that starts with ${block.split("\n")[0]}`, async () => {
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

    test("every link leads to a file and a heading", () => {
      const anchorOf = (heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-");
      const isBroken = ([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        if (!existsSync(inProject(target))) return true;
        return (
          anchor &&
          !textOf(target)
            .match(/(?<=^#+ ).*/gm)
            .map(anchorOf)
            .includes(anchor)
        );
      };
      const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
      assert.deepEqual(
        links.filter(isBroken).map(([link]) => link),
        [],
      );
    });
  });
}
