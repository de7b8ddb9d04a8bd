import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { remadePages } from "../dist/maintain/census.js";
import { anonymised } from "../dist/records/anonymise.js";
import { readAllRecords } from "../dist/records/folder.js";
import { inProject } from "../dist/system/paths.js";
import { reportOn, spectax } from "./support/cli.js";

const reference = inProject("reports", "reference");
const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]),
  );

test("the committed figures are those that the records give", async () => {
  const { cwd, status } = await spectax(["report", reference, "--format", "svg"]);
  assert.equal(status, 0);
  assert.deepEqual(filesIn(join(cwd, "figures")), filesIn(join(reference, "figures")));
});

test("masking, poisoning and the engine's three together persist on Zen 3, 4 and 5", async () => {
  const { trends, warnings } = await reportOn(reference);
  const decided = trends.filter(
    ({ verdict, edition }) => verdict !== "undecided" && edition.name === "831bd3",
  );
  assert.deepEqual(
    decided.map((each) => [
      each.with.at(-1),
      each.kind,
      each.verdict,
      each.generations.map(({ core }) => core).join(),
    ]),
    [
      ["index-masking", "step", "persistent", "Zen 3,Zen 4,Zen 5"],
      ["pointer-poisoning", "step", "persistent", "Zen 3,Zen 4,Zen 5"],
      ["call-fence", "total", "persistent", "Zen 3,Zen 4,Zen 5"],
    ],
  );
  assert.deepEqual(warnings, []);
});

test("the committed records are anonymous", () => {
  const asData = ({ sitting, entries }) => JSON.parse(JSON.stringify([sitting, entries]));
  const records = readAllRecords(reference);
  assert.notEqual(records.length, 0);
  assert.deepEqual(records.map(anonymised).map(asData), records.map(asData));
});

test("the tables of the README and the findings are those that the records give", async () => {
  const figuresIn = (lines) =>
    lines.flatMap((line) =>
      Array.from(line.matchAll(/(-?[\d.]+%)[ |]+(\[.*?\])/g), ([, estimate, interval], column) => ({
        column,
        name: /\w[\w-]*/.exec(line)[0],
        figure: `${estimate} ${interval}`,
      })),
    );
  const reported = figuresIn((await spectax(["report", reference])).stdout.split("\n"));
  // A later column may be that of the mitigation's detached variant.
  const isReported = ({ name, column, figure }) => {
    const names = column === 0 ? [name] : [name, `${name}-detached`];
    return reported.some((each) => names.includes(each.name) && each.figure === figure);
  };
  for (const page of ["README.md", "docs/findings.md"]) {
    const text = readFileSync(inProject(page), "utf8");
    const rows = figuresIn(text.match(/^(\|?( \+)? `.*|[\w+].*% {2,}\[.*)/gm));
    assert.ok(rows.length >= 5);
    assert.deepEqual(
      rows.filter((row) => !isReported(row)),
      [],
    );
  }
});

test("the census's parts of the manual are those that the records give", async () => {
  const pages = await remadePages();
  assert.equal(pages.size, 3);
  for (const [path, text] of pages) assert.equal(readFileSync(path, "utf8"), text);
});
