import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { csvParse } from "d3-dsv";
import { parseHTML } from "linkedom";
import { analyse } from "../dist/analyse/results.js";
import { readRecords } from "../dist/records/folder.js";
import { fixedColours } from "../dist/report/colours.js";
import { renderReport } from "../dist/report/index.js";
import { inProject } from "../dist/system/paths.js";
import { spectax } from "./support/cli.js";
import {
  cpus,
  folderWith,
  syntheticFleet,
  syntheticSitting,
  withAwkwardNames,
} from "./support/synthetic.js";

const fleet = analyse(syntheticFleet());
const pageOf = async (results, choices) =>
  parseHTML(await renderReport("html", results, choices)).document;
const textsOf = (node, selector) =>
  [...node.querySelectorAll(selector)].map((each) => each.textContent);
const exact = (costs) => analyse([syntheticSitting({ name: "a", costs, noise: 0 })]);

describe("the page", () => {
  test("opens with the answer, in the reader's unit", async () => {
    const results = exact({ "index-masking": 0.25 });
    const [overhead] = textsOf(await pageOf(results), "h1 + p");
    assert.match(
      overhead,
      /^In octane on d8, on Zen 3, index-masking costs 25\.0% \[.*\] more time\. Two identical engines/,
    );
    const page = await pageOf(results, { unit: "score" });
    assert.match(textsOf(page, "h1 + p")[0], /costs 20\.0% \[.*\] of the score/);
    for (const chart of textsOf(page, "svg")) assert.match(chart, /Score decrease/);
    assert.doesNotMatch(page.body.textContent, /25\.0|Overhead/);
  });

  test("has a bar for each CPU, oldest first, with a negative segment in a lane of its own", async () => {
    const stack = (await pageOf(fleet)).querySelector('svg[aria-label*="stacked"]');
    assert.match(stack.textContent, /Zenzen.*Zen 2zen2.*Zen 3zen3.*Zen 4zen4.*ssbd n\/a/);
    const tops = [...stack.querySelectorAll('[aria-label="rect"] rect')].map((rect) =>
      rect.getAttribute("y"),
    );
    assert.deepEqual([tops.length, new Set(tops).size], [15, 5]);
  });

  test("draws the kernel's trend with JavaScript's, and published figures only on request", async () => {
    const own = await pageOf(fleet);
    assert.match(
      own.querySelector("svg").textContent,
      /index-masking.*os: default vs mitigations=off/,
    );
    assert.doesNotMatch(own.body.textContent, /Behrens/);
    const published = textsOf(await pageOf(fleet, { published: true }), "figure").filter((text) =>
      /Behrens/.test(text),
    );
    assert.equal(published.length, 1);
    assert.match(published[0], /Measured: octane on d8.*Published, not measured here/);
  });

  test("of several machines opens with a sentence for each maker, one figure, and its sections", async () => {
    const intel = syntheticSitting({ name: "i", study: "own", cpu: cpus.broadwell, noise: 0 });
    const page = await pageOf(analyse([...syntheticFleet(), intel]));
    const [first, ...rest] = [...page.body.children].map(({ localName }) => localName);
    assert.deepEqual(
      [first, ...rest.slice(0, 3), ...new Set(rest.slice(3))],
      ["h1", "p", "p", "figure", "p", "ul", "details"],
    );
    const [amd, other] = textsOf(page, "body > p");
    assert.match(
      amd,
      /^On AMD CPUs from 2017 to 2022, the cost persists: .* call-fence together cost 17\.\d% .* on Zen 4 \(2022\), and 1[78]\.\d% .* on Zen \(2017\)\. The newer overhead is [01]\.\d\d \[.*\] times the older\. The time added/,
    );
    assert.match(
      other,
      /^On Intel server CPUs, there is no verdict yet: .*5\.0% .* on Broadwell \(2014\), but/,
    );
    assert.match(page.querySelector("svg").textContent, /ssbdn\/a.*Zen 32020/);
  });

  test("never joins a published CPU to a measured one", async () => {
    const svg = (await pageOf(fleet, { published: true })).querySelector("svg");
    const lengths = [...svg.querySelectorAll('[aria-label="line"] path')].map(
      (path) => path.getAttribute("d").split("L").length,
    );
    assert.deepEqual(lengths, [4, 3, 3, 2, 4, 3, 3, 2]);
  });

  test("gives a mitigation one colour in every figure, and the usual ones differ in grey", async () => {
    const page = await pageOf(
      analyse([
        syntheticSitting({ name: "a", costs: { retpoline: 0.1, ssbd: 0.2 } }),
        syntheticSitting({ name: "a", hour: 1, costs: { ssbd: 0.2, jitless: 1, retpoline: 0.1 } }),
      ]),
    );
    const fillsOf = (chart, mark) =>
      [...page.querySelectorAll(`svg[aria-label*="${chart}"]`)].map((svg) =>
        [...svg.querySelectorAll(mark)].map((each) => each.getAttribute("fill")),
      );
    const [[retpoline, ssbd], second] = fillsOf("stacked", '[aria-label="rect"] rect');
    assert.deepEqual([second[0], second[2], new Set(second).size], [ssbd, retpoline, 3]);
    assert.deepEqual(fillsOf("intervals", "circle")[1].slice(0, 3), second);

    const greyOf = (hex) =>
      [0.299, 0.587, 0.114].reduce(
        (sum, weight, n) => sum + weight * parseInt(hex.substr(1 + 2 * n, 2), 16),
        0,
      );
    const greys = Object.values(fixedColours)
      .map(greyOf)
      .sort((a, b) => a - b);
    assert.ok(
      greys.slice(1).every((grey, n) => grey - greys[n] > 14),
      `${greys}`,
    );
  });

  test("shows a study's own times beside its ratios, and the spread of its blocks", async () => {
    const file = syntheticSitting({
      name: "a",
      costs: { "index-masking": 0.25 },
      noise: 0,
      tests: ["A"],
    });
    file.entries.find(({ arm }) => arm === "index-masking").ms = [150];
    const [, table] = (await pageOf(analyse([file]))).querySelectorAll("table");
    const [heading, row] = [...table.querySelectorAll("tr")].map((each) => textsOf(each, "th, td"));
    assert.deepEqual(heading.slice(1), ["Without", "With", "Range of the blocks"]);
    assert.deepEqual(row.slice(1), ["100", "127.3", "25.0% to 50.0%"]);
  });

  test("marks a cell that has no figure, and shows a proof's machine code", async () => {
    const file = syntheticSitting({ name: "a", costs: { "index-masking": 0.1, ssbd: null } });
    file.sitting.proofs[0].excerpt = { on: ["cmovb rdx, r9"], off: ["jae ..."] };
    const page = await pageOf(analyse([file]));
    assert.equal(
      textsOf(page, 'svg[aria-label*="by test"] text').filter((text) => text === "n/a").length,
      2,
    );
    assert.deepEqual(textsOf(page, "pre"), [
      "index-masking off\njae ...",
      "index-masking on\ncmovb rdx, r9",
    ]);
  });
});

test("the CSV has a row for each effect, in the reader's unit, and no figure where none is known", async () => {
  const rows = csvParse(
    await renderReport("csv", exact({ "index-masking": 0.25, ssbd: null }), { unit: "score" }),
  );
  assert.equal(rows.length, 9);
  assert.deepEqual(
    [rows[0].unit, Number(rows[0].value).toFixed(6), rows[1].value],
    ["score decrease", "0.200000", ""],
  );
});

test("a script's memory is in the CSV, its blocks and LaTeX, and moves no column", async () => {
  const results = analyse(readRecords(inProject("test", "samples", "version-6")));
  const rows = csvParse(await renderReport("csv", results));
  assert.deepEqual([...new Set(rows.map(({ metric }) => metric))], ["time"]);
  assert.equal(Number(rows[0].resident_value).toFixed(4), "0.0228");
  for (const published of [false, true]) {
    const [own, plain] = await Promise.all(
      [results, fleet].map((each) => renderReport("csv", each, { published })),
    );
    assert.match(plain, /^.*,doubts,cpu_value,cpu_low,cpu_high\b/);
    assert.ok(own.startsWith(`${plain.split("\n")[0]},resident_value,`));
  }
  const blocks = csvParse(await renderReport("blocks", results));
  const { resident } = blocks.find(({ arm }) => arm === "baseline");
  assert.equal((resident / 2 ** 20).toFixed(1), "29.3");
  assert.match(await renderReport("tex", results), /index-masking & [^&]*30 MiB, 2\.3\\%/);
});

test("the text ends with every summary, and then the answers", async () => {
  const files = ["octane", "micro"].map((suite, hour) =>
    syntheticSitting({ name: "a", suite, hour }),
  );
  const end = (await renderReport("text", analyse(files))).split("\n\n").slice(-4);
  assert.deepEqual(
    end.map((part) => /^(In )?\w+ on d8/.exec(part)?.[0]),
    ["octane on d8", "micro on d8", "In octane on d8", "In micro on d8"],
  );
});

test("the figures are files of a column's width", async () => {
  const { stdout, cwd } = await spectax([
    "report",
    folderWith(...syntheticFleet()),
    "--format",
    "svg",
  ]);
  assert.match(stdout, /^figures\/trend-amd-d8-octane\.svg$/m);
  for (const name of readdirSync(join(cwd, "figures"))) {
    assert.match(readFileSync(join(cwd, "figures", name), "utf8"), /^<svg [^>]*width="240\.0pt"/);
  }
});

describe("names stay text", () => {
  const { name, results } = withAwkwardNames();

  test("in the page, a terminal and a spreadsheet", async () => {
    const page = await pageOf(results);
    assert.equal(page.querySelectorAll("script").length, 0);
    assert.ok(textsOf(page, "td").includes(name));
    assert.ok(!(await renderReport("text", results)).includes("\u001b"));
    for (const format of ["csv", "blocks"]) {
      const cells = csvParse(await renderReport(format, results)).flatMap(Object.values);
      assert.ok(cells.includes(`'${name}`) && !cells.includes(name));
    }
  });

  test("in Markdown", async () => {
    const escaped = String.raw`| \=1+1 \</text\>\<script\>"\&lt;" \| \*a\* \\input{x}\$%\#\_^\~[é] 日本 |`;
    assert.ok((await renderReport("md", results)).includes(escaped));
  });
});

test("the CSV has the published figures on request, in rows that name their source", async () => {
  const sample = inProject("test", "samples", "version-5");
  const rows = csvParse((await spectax(["report", sample, "--format=csv", "--published"])).stdout);
  const masking = rows.find(
    (row) => row.microarchitecture === "Zen 3" && row.mitigation === "index_masking",
  );
  assert.deepEqual([masking.kind, Number(masking.value).toFixed(4)], ["published", "0.0658"]);
  assert.ok(rows.every(({ kind, source }) => (kind === "published") === /Behrens/.test(source)));
  await assert.rejects(renderReport("blocks", fleet, { published: true }), /have no blocks/);
});

test("a stall is named with its test and arm, and one that was kept is a warning", async () => {
  const textWith = (isRepeated) => {
    const file = syntheticSitting({ name: "host" });
    const { block, test, arm } = file.entries.find(({ type }) => type === "turns");
    file.entries.unshift({
      type: "stall",
      block,
      test,
      arm,
      cause: "stopped",
      ms: 5000,
      isRepeated,
    });
    return renderReport("text", analyse([file]));
  };
  assert.match(await textWith(true), /^Stalls\n- .*baseline.*5000/m);
  assert.doesNotMatch(await textWith(true), /stalled in three runs/);
  assert.match(await textWith(false), /stalled in three runs/);
});
