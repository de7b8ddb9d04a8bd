import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findBuiltD8 } from "../../dist/engines/d8/build.js";
import { inProject } from "../../dist/system/paths.js";
import { outputOf } from "../../dist/system/programs.js";
import { scratchFolder } from "../support/cli.js";
import { blocksOf, textOf } from "../support/manual.js";

// The npm that runs the tests passes its own project down.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_)?prefix|package|lifecycle)/.test(name),
  ),
);
const run = (cwd, ...argv) => outputOf(argv, { cwd, env });

/** The checkout's files as they are now, committed or not, without what they make. */
async function copyOfCheckout() {
  const copy = scratchFolder();
  const listed = await run(
    inProject(),
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  );
  for (const name of listed.split("\0").filter((each) => each && existsSync(inProject(each)))) {
    cpSync(inProject(name), join(copy, name));
  }
  return copy;
}

async function assertWorksFrom(source) {
  const [prefix, cwd] = [scratchFolder(), scratchFolder()];
  await run(
    cwd,
    "npm",
    "install",
    "--prefer-offline",
    "--no-audit",
    /--allow-git\S*/.exec(textOf("README.md"))[0],
    "--prefix",
    prefix,
    source,
  );
  const engine = findBuiltD8() ? [] : ["--engine", "node"];
  const spectax = join(prefix, "node_modules", ".bin", "spectax");
  const report = await run(
    cwd,
    spectax,
    "run",
    "--suite",
    "octane:richards",
    "--blocks",
    "2",
    ...engine,
  );
  assert.match(report, /^control +-?[\d.]+% +\[/m);
  if (engine.length === 0) assert.match(report, /^index-masking +-?[\d.]+% .* verified/m);
  assert.ok(existsSync(/^Report: (.*)/m.exec(report)[1]));
  return prefix;
}

/** The manual's example, beside the installed package and with nothing else. */
async function assertLibraryWorksIn(prefix) {
  const [example] = blocksOf("docs/reference.md", "js");
  writeFileSync(join(prefix, "my-code.js"), "function run() { return Math.sin(Math.random()); }");
  writeFileSync(
    join(prefix, "study.mts"),
    `${example}\n// @ts-expect-error\n() => run({ blocks: "2" });`,
  );
  const tsc = inProject("node_modules", ".bin", "tsc");
  await run(prefix, tsc, "--strict", "--module", "nodenext", "--target", "es2022", "study.mts");
  assert.match(await run(prefix, process.execPath, "study.mjs"), /^jitless: -?[\d.]+/m);
}

test("installed from npm pack, it runs its main job, and its library's types check", async () => {
  const [copy, packed] = [await copyOfCheckout(), scratchFolder()];
  symlinkSync(inProject("node_modules"), join(copy, "node_modules"));
  await run(copy, "npm", "pack", "--pack-destination", packed);
  await assertLibraryWorksIn(await assertWorksFrom(join(packed, readdirSync(packed)[0])));
});

test("installed from a git URL, it runs its main job", async () => {
  const copy = await copyOfCheckout();
  await run(copy, "git", "init", "--quiet");
  await run(copy, "git", "add", ".");
  await run(
    copy,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@invalid",
    "commit",
    "--quiet",
    "-m",
    "Test",
  );
  const prefix = await assertWorksFrom(`git+file://${copy}`);
  const commit = (await run(copy, "git", "rev-parse", "HEAD")).trim();
  const version = await run(prefix, join(prefix, "node_modules", ".bin", "spectax"), "--version");
  assert.match(version, new RegExp(`^spectax [\\d.]+ \\(commit ${commit}\\)`));
});
