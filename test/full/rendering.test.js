// The reports, in the programs that will read them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { analyse } from "../../dist/analyse/results.js";
import { readAllRecords } from "../../dist/records/folder.js";
import { renderReport } from "../../dist/report/index.js";
import { inProject } from "../../dist/system/paths.js";
import { scratchFolder, spectax } from "../support/cli.js";
import { faultless, inWindow, onPhone } from "../support/phone.js";
import { lacking } from "../support/programs.js";
import { cpus, probedSitting, syntheticFleet, withAwkwardNames } from "../support/synthetic.js";

const fleet = analyse(syntheticFleet());
const reference = inProject("reports", "reference");

describe("the page", { skip: lacking("chromium") }, () => {
  test("in a real Chromium, loads nothing, fits a phone, and has every label clear", async () => {
    const { figures, ...faults } = await onPhone(
      await renderReport("html", fleet, { published: true }),
    );
    assert.equal(figures, 14);
    assert.deepEqual(faults, faultless);
  });

  test("the reference records' page has every figure, with every label whole and clear", async () => {
    const { stdout } = await spectax(["report", reference, "--format", "html"]);
    const { figures, ...faults } = await onPhone(stdout);
    const charts = await renderReport("svg", analyse(readAllRecords(reference)));
    assert.equal(figures, charts.size);
    assert.deepEqual(faults, faultless);
    assert.doesNotMatch([...charts.values()].join(), /…/);
  });

  test("the main chart has room for its last number, however many bars it has", async () => {
    const costs = { "index-masking": 1.25 };
    const files = ["zen", "zen2", "zen3", "zen4", "zen5"].map((name) =>
      probedSitting({ name, cpu: cpus[name], costs }),
    );
    assert.deepEqual((await onPhone(await renderReport("html", analyse(files)))).cut, []);
  });

  test("at 1280 px, the answer and its figure are on the first screen, and no table is clipped", async () => {
    const { stdout } = await spectax(["report", reference, "--format", "html", "--published"]);
    assert.match(stdout, /<\/h1><p><strong>On AMD CPUs from \d+ to \d+, the cost persists/);
    const { always, firstScreen, height, clipped } = await inWindow(stdout, 1280);
    assert.deepEqual([always.cut, clipped], [[], []]);
    assert.ok(firstScreen < 800 && height < 2400, `${firstScreen}, ${height}`);
  });
});

describe("names stay text", () => {
  const { results } = withAwkwardNames();

  test("in figures that an XML parser takes", { skip: lacking("python3") }, async () => {
    const folder = scratchFolder();
    const files = [...(await renderReport("svg", results))];
    for (const [file, text] of files) writeFileSync(join(folder, file), text);
    const script =
      "import sys, xml.etree.ElementTree as x\nfor f in sys.argv[1:]: print(*x.parse(f).getroot().itertext())";
    const paths = files.map(([file]) => join(folder, file));
    assert.match(
      execFileSync("python3", ["-c", script, ...paths], { encoding: "utf8" }),
      /=1\+1 <\/text><script>/,
    );
  });

  test("in tables that LaTeX compiles", { skip: lacking("pdflatex") }, async () => {
    const cwd = scratchFolder();
    const all = [results, results.slice(0, 1), fleet, analyse(readAllRecords(reference))];
    for (const [n, some] of all.entries())
      writeFileSync(join(cwd, `${n}.tex`), await renderReport("tex", some, { published: true }));
    const body = all.map((_, n) => `\\input{${n}}\\clearpage\n`).join("");
    writeFileSync(
      join(cwd, "paper.tex"),
      `\\documentclass[twocolumn]{article}\\usepackage{graphicx}\\input{1}\\begin{document}\\spectaxHeadline\n${body}\\end{document}\n`,
    );
    const log = execFileSync("pdflatex", ["-halt-on-error", "-no-shell-escape", "paper.tex"], {
      cwd,
      encoding: "utf8",
    });
    assert.match(log, /Output written on paper\.pdf/);
  });
});
