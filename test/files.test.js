import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { inProject } from "../dist/system/paths.js";
import { attempt, findProgram } from "../dist/system/programs.js";
import { scratchFile } from "./support/cli.js";

test("a file that does not fit leaves the old one, and no part of the new", async () => {
  const path = scratchFile("report.html", "old");
  const script = `const { writeWhole } = await import(${JSON.stringify(inProject("dist", "system", "files.js"))});
    writeWhole(process.argv[1], "x".repeat(1e5));`;
  const node = [process.execPath, "--input-type=module", "-e", script, path];
  const { stderr } = await attempt(["sh", "-c", 'ulimit -f 1 && exec "$@"', "sh", ...node]);
  assert.match(stderr, /EFBIG/);
  assert.deepEqual(
    [readFileSync(path, "utf8"), readdirSync(dirname(path))],
    ["old", ["report.html"]],
  );
});

test("a report that does not fit leaves the old one, and a full output says so", async () => {
  const path = scratchFile("report.html", "old");
  const report = [
    process.execPath,
    inProject("dist", "main.js"),
    "report",
    inProject("test", "samples", "version-1"),
  ];
  const limited = await attempt([
    "sh",
    "-c",
    'ulimit -f 1 && exec "$@"',
    "sh",
    ...report,
    "--out",
    path,
  ]);
  assert.deepEqual([limited.ok, readFileSync(path, "utf8")], [false, "old"]);
  const { stderr } = await attempt(["sh", "-c", '"$@" >/dev/full', "sh", ...report]);
  assert.match(stderr, /^spectax: .*ENOSPC.*\n$/);
});

test("an empty entry of PATH is not the working folder", (t) => {
  const [{ PATH }, cwd] = [process.env, process.cwd()];
  t.after(() => {
    process.env.PATH = PATH;
    process.chdir(cwd);
  });
  const program = scratchFile("only-here", "", 0o755);
  process.chdir(dirname(program));
  for (process.env.PATH of ["", ":/usr/bin"]) assert.equal(findProgram("only-here"), undefined);
  assert.equal(findProgram("./only-here"), program);
});
