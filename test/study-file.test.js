import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { mitigationsOf } from "../dist/study/own-mitigations.js";
import { findStudy } from "../dist/study/study-file.js";
import { studyJsonSchema } from "../dist/study/study-schema.js";
import { inProject } from "../dist/system/paths.js";
import { parseDuration, parsePercentage } from "../dist/system/quantities.js";
import { scratchFile, scratchFolder, spectax } from "./support/cli.js";

// Never edit it.
const sample = readFileSync(inProject("test", "samples", "study-version-1.yaml"), "utf8");

async function meaningOf(contents, options = {}) {
  const { name, parts } = findStudy(scratchFile("étude 1.yaml", contents), options);
  const [{ fields, folder }] = parts;
  const { measured: mitigations } = await mitigationsOf(parts[0], "d8");
  const resolved = { ...fields, name, folder, mitigations, define: undefined };
  return JSON.parse(JSON.stringify(resolved).replaceAll(folder, "."));
}

test("a study of version 1 opens whole, with paths from its own folder", async () => {
  const { mitigations, ...fields } = await meaningOf(sample);
  assert.deepEqual(fields, {
    version: "1",
    summary: "Our allocator and lazy compilation, with SSBD",
    engine: "d8=./out/my d8",
    script: "./données/load.js",
    design: "leave-one-out",
    precision: 0.01,
    budget: 600,
    "max-overhead": { time: 0.025 },
    seed: 7,
    timeout: 60,
    name: "étude 1",
    folder: ".",
  });
  assert.equal(mitigations[0].name, "ssbd");
  assert.deepEqual(mitigations[1], {
    name: "eager",
    summary: "Compiles every function at once",
    engines: {
      d8: { on: ["--no-lazy"], off: ["--lazy"], binaries: { on: { path: "./out/other" } } },
    },
    process: { on: ["--env=Perturb_=010"], off: ["--env=Perturb_"] },
  });
});

describe("a study means the same with", () => {
  const forms = {
    "a byte order mark and CRLF": `\ufeff${sample.replaceAll("\n", "\r\n")}`,
    "UTF-16": Buffer.from(`\ufeff${sample}`, "utf16le"),
    "big-endian UTF-16": Buffer.from(`\ufeff${sample}`, "utf16le").swap16(),
    "other letter cases": sample
      .replace(/^ *[a-z-]+:/gm, (key) => key.toUpperCase())
      .replace("leave-one-out", "Leave-One-Out")
      .replace("[ssbd, eager]", "[SSBD, Eager]"),
    "no-break spaces in its layout": sample.replace(/^ +|(?<=^ *\w+:) /gm, (spaces) =>
      "\u00a0".repeat(spaces.length),
    ),
    "an underscore in a key": sample.replace("max-overhead", "max_overhead"),
    "spaced units": sample
      .replace("1%", "1\u00a0%")
      .replace("10m", "10 min")
      .replace("2.5%", "2,5 %"),
    "a list on one line": sample.replace("[ssbd, eager]", "ssbd, eager"),
    "one flag for a list": sample.replace("[--no-lazy]", "--no-lazy"),
    "document marks": `---\n${sample}...\n`,
    "a mark at each end": `---\n${sample}---\n`,
  };
  for (const [form, contents] of Object.entries(forms)) {
    test(form, async () => assert.deepEqual(await meaningOf(contents), await meaningOf(sample)));
  }
});

test("a key with nothing after it is empty", async () => {
  const defining = (rest) => meaningOf(`define:\n  mine:\n    on: { flags: --x }\n${rest}`);
  for (const rest of ["    off:", "    off: ~", "    off:\n      flags:\n      env:"])
    assert.deepEqual(await defining(rest), await defining(""));
});

test("an option replaces the file's value, and its alternatives", async () => {
  const { script, suite, blocks, budget, precision, seed } = await meaningOf(sample, {
    suite: "micro",
    blocks: 3,
  });
  assert.deepEqual(
    [script, suite, blocks, budget, precision, seed],
    [undefined, "micro", 3, undefined, undefined, 7],
  );
});

describe("a mistake is reported with its file and line, before anything is built", () => {
  const defining = (body) => `define:\n  mine:\n    on:\n      ${body}\n`;
  const nine = Array.from("abcdefghi", (name) => `  ${name}: {on: {flags: --${name}}}\n`).join("");
  const bomb = Array.from(
    "bcdefghij",
    (name, n) => `${name}: &${name} [${`*${"abcdefghi"[n]},`.repeat(9)}]\n`,
  );
  const cases = [
    ["mitigations: ssbd\nblock: 3", /line 2: unknown key "block"\. Did you mean "blocks"/],
    ["mitigations:\n- ssbd\n- retpolin", /line 3: .*Did you mean "retpoline"/],
    ["mitigations: ssbd\n\nsuite: octane:richard", /line 3: .*Did you mean "Richards"/],
    ["mitigations: ssbd\nengine: d9", /line 2: .*Did you mean "d8"/],
    ["design: lader", /line 1: design: .*Did you mean "ladder"/],
    ["seed: 1\nSeed: 2", /line 2: seed is given twice/],
    ["seed: 1\n---\nseed: 2", /line 2: this --- starts a second document/],
    ["blocks: ten", /line 1: blocks: "ten" is not a whole number/],
    ["blocks: [1]", /line 1: blocks: it should be one value/],
    ["suite:", /line 1: suite: it has no value/],
    ["precision: 0.01", /line 1: precision: .*not a percentage/],
    ["version: 2", /line 1: version: this spectax reads version 1/],
    ["suite: micro\nscript: x.js", /line 2: give suite or script, not both/],
    ["mitigations: ssbd\nscript: x.js", /line 2: cannot read the script/],
    ["suite: micro\n\tblocks: 3", /line \d: .*tab/i],
    ["", /line 1: it should be a mapping/],
    ["mitigations: []", /line 1: a study needs 1 to 64 mitigations/],
    [defining("flag: --x"), /line 4: .*Did you mean "flags"/],
    [defining("flags: --a --b"), /line 4: .*is several flags/],
    [defining("flags: [--size, 10]"), /line 4: .*"10" is not a flag/],
    [defining("flags: []"), /line 2: mine is the same on as off/],
    ["define:\n  SSBD: {on: {flags: --x}}", /line 2: the name ssbd is taken/],
    ["define:\n  a+b: {on: {flags: --x}}", /line 2: a name has letters/],
    [`design: full\ndefine:\n${nine}`, /line 1: the full design takes at most 8/],
    [`summary: ${"[".repeat(60_000)}`, /nests more than 32 deep/],
    [`# ${"x".repeat(70_000)}`, /over 64 KiB/],
    [`a: &a [x]\n${bomb.join("")}`, /alias/],
    [Buffer.from("summary: étude", "latin1"), /save it as UTF-8/],
  ];
  for (const [contents, message] of cases) {
    test(message.source, async () => {
      const [file, cache] = [scratchFile("my study.yaml", contents), scratchFolder()];
      const { status, stderr } = await spectax(["run", file], { env: { XDG_CACHE_HOME: cache } });
      assert.match(stderr, message);
      assert.ok(stderr.includes(file));
      assert.deepEqual([status, readdirSync(cache), readdirSync(dirname(file)).length], [2, [], 1]);
    });
  }
});

test("durations and percentages", () => {
  const durations = ["90s", "1h30m", "1 Hour 30 mins", "1.5 h", "0,5 d", "2.h", "1 hr 1 sec"].map(
    parseDuration,
  );
  assert.deepEqual(durations, [90, 5400, 5400, 5400, 43200, 7200, 3601]);
  for (const text of ["10", "10 ms", "1,500 s", "-1m", "0s", "m", "1h 30", "1h 5x", "1:30h", "1mo"])
    assert.throws(() => parseDuration(text));
  assert.deepEqual(["±1%", "+-2 %", ".5%"].map(parsePercentage), [0.01, 0.02, 0.005]);
  for (const text of ["1", "0%", "-1%", "1,000%"]) assert.throws(() => parsePercentage(text));
});

test("the published schema is current (npm run schema), and fits the studies that we ship", () => {
  const published = JSON.parse(readFileSync(inProject("flags", "study.schema.json"), "utf8"));
  assert.deepEqual(published, JSON.parse(JSON.stringify(studyJsonSchema())));
  const fits = new Ajv({ allowUnionTypes: true }).compile(published);
  const folder = inProject("flags", "studies");
  for (const text of [
    sample,
    ...readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith(".yaml"))
      .map((file) => readFileSync(join(folder, file), "utf8")),
  ]) {
    assert.ok(fits(parse(text)), JSON.stringify(fits.errors));
  }
  for (const wrong of [{ block: 1 }, { blocks: 0 }, { design: "lader" }]) assert.ok(!fits(wrong));
});
