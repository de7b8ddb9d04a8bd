// Records that were copied, edited or damaged.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { readRecords } from "../dist/records/folder.js";
import { BadInput } from "../dist/system/errors.js";
import { inProject } from "../dist/system/paths.js";
import { folderOf, reportOn, scratchFolder, spectax } from "./support/cli.js";
import { commandStudyOf, printing } from "./support/command-study.js";

const samples = inProject("test", "samples", "version-1", "records");
const text = readFileSync(join(samples, readdirSync(samples)[0]), "utf8");
const folderWith = (contents, name = "a.jsonl") => folderOf({ [`records/${name}`]: contents });
const isRefusal = (cause) => (error) => error instanceof BadInput && cause.test(error.message);

test("a sitting and its compressed copy count once, in resuming, status and reports", async () => {
  const { args, out } = commandStudyOf(printing);
  await spectax([...args, "--blocks", "3"]);
  execFileSync("gzip", ["-rk", join(out, "records")]);
  assert.equal((await spectax([...args, "--blocks", "6"])).status, 0);
  const { standings } = JSON.parse((await spectax(["status", out, "--json"])).stdout);
  assert.deepEqual([standings[0].blocks, (await reportOn(out)).effects[0].blocks], [6, 6]);
});

test("records are read as UTF-16, and in several pieces of gzip", () => {
  const entriesIn = (...file) => readRecords(folderWith(...file))[0].entries;
  const pieces = [text.slice(0, 999), text.slice(999)].map((piece) => gzipSync(piece));
  assert.deepEqual(entriesIn(Buffer.from(`\ufeff${text}`, "utf16le")), entriesIn(text));
  assert.deepEqual(entriesIn(Buffer.concat(pieces), "a.jsonl.gz"), entriesIn(text));
});

describe("a record that contradicts itself is refused by its line:", () => {
  for (const [change, from, to, cause] of [
    ["each end twice", /^.*"block-end".*\n/gm, "$&$&", /line \d+: block 1 has already ended/],
    ["a sample twice", /^.*"turns".*\n/m, "$&$&", /line 3: block 1 already has/],
    ["an end lost", /^.*"block-end".*\n/m, "", /line \d+: block 1 has not ended/],
    ["a time lost", /"ms":\[[\d.]+,/, '"ms":[', /line 2: iterations has \d+ turns, and ms has/],
    ["a subtest lost", /^.*"part":"Decrypt".*\n/m, "", /line \d+: its block lacks Decrypt/],
    ["a test lost", /^.*"test":"NavierStokes".*\n/m, "", /line \d+: the block before lacks Navier/],
    ["a block's samples lost", /^.*"turns","block":1,.*\n/gm, "", /line 2: .* no samples/],
    ["another arm", '"arm":"control"', '"arm":"other"', /line \d+: the plan has no arm other/],
    ["a torn line before others", '"ms":[', '"ms":\n', /line 2: .*JSON/],
    ["zeros before a block's end", '"ms":[', "\0\0", /line 2: /],
  ]) {
    test(change, () =>
      assert.throws(() => readRecords(folderWith(text.replace(from, to))), isRefusal(cause)),
    );
  }
});

test("copies that disagree, or that were given another id, are refused", () => {
  for (const [copy, cause] of [
    [text.replace('"ms":[', '"ms":[1'), /a\.jsonl and .*b\.jsonl are of one sitting/],
    [text.replace('"id":"2', '"id":"3'), /both hold block 1/],
  ]) {
    const folder = folderOf({ "records/a.jsonl": text, "records/b.jsonl": copy });
    assert.throws(() => readRecords(folder), isRefusal(cause));
  }
});

test("a compressed file that is cut or damaged is refused", () => {
  const whole = gzipSync(text);
  const wrongSum = Buffer.from(whole).fill(0, whole.length - 8, whole.length - 4);
  for (const bytes of [whole.subarray(0, -20), wrongSum, text])
    assert.throws(() => readRecords(folderWith(bytes, "a.jsonl.gz")), isRefusal(/no sound gzip/));
});

test("what is past a limit is refused, with little memory", async () => {
  const long = folderWith("x");
  truncateSync(join(long, "records", "a.jsonl"), 600e6);
  const pipe = scratchFolder();
  mkdirSync(join(pipe, "records"));
  execFileSync("mkfifo", [join(pipe, "records", "a.jsonl")]);
  const faults = text.replace('"ms":[', `"ms":[${"-1,".repeat(3e6)}`);
  for (const [folder, cause] of [
    [folderWith(gzipSync("\n".repeat(3e7)), "a.jsonl.gz"), /limit of 10 million lines/],
    [long, /line 1: a line has at most 16 MiB/],
    [folderWith(faults), /line 2: [^]*ms\[0\]/],
    [pipe, /not a regular file/],
  ]) {
    const nodeFlags = ["--max-old-space-size=200"];
    const { status, stderr } = await spectax(["report", folder], { nodeFlags });
    assert.deepEqual([status, cause.test(stderr)], [2, true], stderr);
  }
});
