// How a report of many studies opens, and how its sections read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { parseHTML } from "linkedom";
import { analyse } from "../dist/analyse/results.js";
import { readAllRecords } from "../dist/records/folder.js";
import { renderReport } from "../dist/report/index.js";
import { readAll } from "../dist/study/catalogue.js";
import { inProject } from "../dist/system/paths.js";
import { cpus, probedSitting } from "./support/synthetic.js";

const pageOf = async (records) => parseHTML(await renderReport("html", analyse(records))).document;
const textsOf = (node, selector) =>
  [...node.querySelectorAll(selector)].map((each) => each.textContent);
const reference = await pageOf(readAllRecords(inProject("reports", "reference")));

test("it opens with the three answers", () => {
  const openings = textsOf(reference, "body > p > strong");
  assert.match(openings[0], /^On AMD CPUs/);
  assert.deepEqual(openings.slice(-2), ["What is cheapest?", "Isolate or harden?"]);
});

test("its sections are listed once, each as a question", () => {
  const headings = textsOf(reference, "body > details > summary");
  assert.equal(new Set(headings).size, headings.length);
  assert.deepEqual(
    headings.filter((heading) => !heading.endsWith("?")),
    ["To repeat it"],
  );
});

test("no table's verdicts are all undecided, and every total across CPUs names its members", async () => {
  const noisy = ["zen3", "zen4"].map((name) =>
    probedSitting({ name, cpu: cpus[name], costs: { ssbd: 0.01, retpoline: 0.01 }, noise: 0.2 }),
  );
  for (const page of [reference, await pageOf(noisy)]) {
    for (const table of page.querySelectorAll("table")) {
      const verdicts = textsOf(table, "td").filter((cell) =>
        /^(undecided|persistent|rising|falling)/.test(cell),
      );
      assert.ok(verdicts.length === 0 || verdicts.some((cell) => !cell.startsWith("undecided")));
    }
    assert.match(page.body.textContent, /total of [a-z-]+ and [a-z-]+/);
    assert.doesNotMatch(page.body.textContent, /total of \d/);
  }
});

test("each section explains every mitigation in its tables", () => {
  const all = readAll();
  let count = 0;
  for (const section of reference.querySelectorAll("body > details")) {
    const lines = textsOf(section, "li");
    const names = textsOf(section, "td, th").map((cell) => cell.replace(/^\+ /, ""));
    for (const name of new Set(names.filter((each) => Object.hasOwn(all, each)))) {
      assert.ok(lines.includes(`${name}: ${all[name].summary}.`), name);
      count++;
    }
  }
  assert.ok(count > 30);
});

test("the cheapest is chosen among like figures, and is a real defence", async () => {
  const study = (costs, options) =>
    probedSitting({ name: "a", design: "apart", costs, noise: 1e-6, ...options });
  const page = await pageOf([
    study({ retpoline: 0.1, "pointer-xor": 0.001 }),
    study({ ssbd: 0.3, "call-fence": 0.02 }, { hour: 1 }),
    study({ "index-masking": 0.001 }, { hour: 2, engineHash: "other" }),
    study({ "return-fence": 0.001 }, { name: "b", cpu: cpus.zen4 }),
  ]);
  assert.match(
    textsOf(page, "body > p").find((text) => text.startsWith("What is cheapest?")),
    /on Zen 3 with the core alone, call-fence costs 2\.0% [^%]*%[^%]*%\] more time\. At the other end, ssbd costs 30\.0%/,
  );
});
