// What a paper needs: the version, the way to repeat a study, and LaTeX.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { parse } from "yaml";
import { analyse } from "../dist/analyse/results.js";
import { readAllRecords } from "../dist/records/folder.js";
import { renderReport } from "../dist/report/index.js";
import { inProject } from "../dist/system/paths.js";
import { describeVersion } from "../dist/system/version.js";
import { reportOn, scratchFolder, spectax } from "./support/cli.js";
import { commandStudyOf, printing } from "./support/command-study.js";
import { textOf } from "./support/manual.js";
import { lacking } from "./support/programs.js";
import { syntheticFleet, syntheticSitting } from "./support/synthetic.js";

const { version } = JSON.parse(textOf("package.json"));

test("CITATION.cff has the package's version, and names no person", () => {
  const citation = parse(textOf("CITATION.cff"));
  assert.equal(citation.version, version);
  assert.deepEqual(citation.authors.map(Object.keys), [["name"]]);
});

test("--version gives its own checkout's commit, and no other's", { skip: lacking("git") }, () => {
  const outer = scratchFolder();
  const copy = join(outer, "spectax");
  const filter = (path) => !path.endsWith("version.json");
  for (const name of ["package.json", "dist", "flags", "suites", "v8-patches/pin.json"])
    cpSync(inProject(name), join(copy, name), { recursive: true, filter });
  symlinkSync(inProject("node_modules"), join(copy, "node_modules"));
  const outputOf = (cwd, ...argv) =>
    execFileSync(argv[0], argv.slice(1), { cwd }).toString().trim();
  const commitIn = (folder, file) => {
    const git = (...args) =>
      outputOf(folder, "git", "-c", "user.name=test", "-c", "user.email=test@invalid", ...args);
    git("init", "--quiet");
    git("add", file);
    git("commit", "--quiet", "-m", "Test");
    return git("rev-parse", "HEAD");
  };
  const printed = () =>
    outputOf(outer, process.execPath, join(copy, "dist", "main.js"), "--version");

  commitIn(outer, "spectax/package.json");
  assert.equal(printed(), `spectax ${version}`);
  const commit = commitIn(copy, "package.json");
  assert.equal(printed(), `spectax ${version} (commit ${commit})`);
  appendFileSync(join(copy, "package.json"), "\n");
  assert.equal(printed(), `spectax ${version} (commit ${commit}, with uncommitted changes)`);
});

test("a run's records and its report have that version, anonymised too", async () => {
  const { args, out } = commandStudyOf(printing);
  await spectax([...args, "--blocks", "1"]);
  const packed = scratchFolder();
  await spectax(["pack", out, "--anonymise", "--out", packed]);
  const { spectax: maker, studies } = await reportOn(packed);
  assert.deepEqual(studies[0].versions, [maker]);
  assert.equal(`${describeVersion(maker)}\n`, (await spectax(["--version"])).stdout);
});

test("to repeat it, a report gives each commit with its own commands", async () => {
  const files = ["abc123", undefined].map((commit, hour) => {
    const file = syntheticSitting({ name: "a", suite: ["octane", "micro"][hour], hour });
    file.sitting.arguments = ["run", "--script", `my ${hour}.js`];
    file.sitting.spectax = commit && { version: "9.0.0", commit, isEdited: false };
    return file;
  });
  const text = await renderReport("text", analyse(files));
  assert.match(
    text,
    /Measured by spectax 9\.0\.0 \(commit abc123\)\.\n\ngit checkout abc123\nnpm start -- run --script 'my 0\.js'\n\nMeasured by an earlier spectax.*\n\nspectax run --script 'my 1\.js'\n/,
  );
});

describe("LaTeX", () => {
  const macrosIn = (tex) =>
    Object.fromEntries(
      Array.from(tex.matchAll(/^\\gdef\\(\w+)\{(.*)\}$/gm), (each) => each.slice(1)),
    );

  test("has a macro for each headline number, in the reader's unit", async () => {
    const costs = { "index-masking": 0.25, "v8-sandbox": 0.6 };
    const results = analyse([syntheticSitting({ name: "a", costs, noise: 0 })]);
    const { spectaxHeadline, spectaxIndexMaskingHigh, spectaxVEightSandbox } = macrosIn(
      await renderReport("tex", results),
    );
    assert.deepEqual(
      [spectaxHeadline, spectaxIndexMaskingHigh, spectaxVEightSandbox],
      ["100.0\\%", "25.0\\%", "60.0\\%"],
    );
    const inScore = macrosIn(await renderReport("tex", results, { unit: "score" }));
    assert.equal(inScore.spectaxHeadline, "50.0\\%");
  });

  test("of one machine's studies gives the plain names to the headline table's", async () => {
    const costs = { "index-masking": 0.25, "call-fence": 0.2, ssbd: null };
    const files = [
      syntheticSitting({ name: "a", costs, noise: 0 }),
      syntheticSitting({ name: "a", suite: "micro", hour: 1, noise: 0 }),
    ];
    const macros = macrosIn(await renderReport("tex", analyse(files)));
    assert.deepEqual(
      ["Headline", "TotalToCallFence", "HeadlineMicro"].map((name) => macros[`spectax${name}`]),
      ["50.0\\%", "50.0\\%", "5.0\\%"],
    );
  });

  test("of several machines has the answer's table first, and its figures as macros", async () => {
    const results = analyse(syntheticFleet());
    const tex = await renderReport("tex", results, { published: true });
    const [first] = /\\begin\{table[^]*?\\end\{table/.exec(tex);
    assert.match(
      first,
      /by generation: AMD, octane on d8 with the core alone.*\n.*\{tab:spectax-headline\}/,
    );
    const macros = macrosIn(tex);
    assert.equal(macros.spectaxHeadline, macros.spectaxTotalToCallFenceZenFour);
    for (const name of ["Headline", "IndexMaskingZenTwo", "TotalToCallFenceAmdRatio"])
      assert.ok(
        first.includes(`${macros[`spectax${name}`]} [${macros[`spectax${name}Low`]}, `),
        name,
      );
  });

  test("gives each table a label and a caption of its own", async () => {
    const results = analyse(readAllRecords(inProject("reports", "reference")));
    const tex = await renderReport("tex", results, { published: true });
    const count = tex.match(/\\begin\{table/g).length;
    for (const pattern of [/\\caption\{.+\}/g, /\\label\{[\w:-]+\}/g]) {
      const all = tex.match(pattern);
      assert.deepEqual([all.length, all.filter((each, n) => all.indexOf(each) !== n)], [count, []]);
    }
  });
});
