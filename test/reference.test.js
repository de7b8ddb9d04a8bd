import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { remadePages } from "../dist/maintain/census/take.js";
import { anonymised } from "../dist/records/anonymise.js";
import { readAllRecords } from "../dist/records/folder.js";
import { inProject } from "../dist/system/paths.js";
import { reportOn } from "./support/cli.js";
import { manual, textOf } from "./support/manual.js";

const reference = inProject("reports", "reference");

test("masking, poisoning and the engine's three persist with the core alone, on today's edition", async () => {
  const { trends, runningTotalTrends, warnings } = await reportOn(reference);
  const ladder = [...trends, ...runningTotalTrends].filter(
    ({ isTodays, maker, studies }) => isTodays && maker === "AMD" && studies.includes("default"),
  );
  for (const [kind, last] of [
    ["step", "index-masking"],
    ["step", "pointer-poisoning"],
    ["total", "call-fence"],
  ]) {
    const { alone } = ladder.find((each) => each.kind === kind && each.with.at(-1) === last).byCore;
    assert.equal(alone.verdict, "persistent", last);
    assert.ok(alone.years[0] <= 2020 && alone.years[1] >= 2024);
    assert.ok(alone.generations.every((each) => each.addedMs > 0 && each.coversAnotherDay));
  }
  assert.deepEqual(warnings, []);
});

test("the committed records are anonymous", () => {
  const asData = ({ sitting, entries }) => JSON.parse(JSON.stringify([sitting, entries]));
  const records = readAllRecords(reference);
  assert.notEqual(records.length, 0);
  assert.deepEqual(records.map(anonymised).map(asData), records.map(asData));
});

test("the manual has no figure with an interval that the census did not make", () => {
  const passage = /^<!-- census: [^]*?^<!-- \/census -->/gm;
  const figure = /\d%? \[-?\d/;
  assert.match(textOf("docs/findings.md"), figure);
  for (const page of [...manual, "reports/reference/details.md"])
    assert.doesNotMatch(textOf(page).replace(passage, ""), figure, page);
});

test("the census's parts of the manual are those that the records give", async () => {
  const pages = await remadePages();
  const figures = join(reference, "figures");
  assert.equal(pages.size, 9);
  assert.deepEqual(
    readdirSync(figures).filter((name) => !pages.has(join(figures, name))),
    [],
  );
  for (const [path, text] of pages) assert.equal(readFileSync(path, "utf8"), text);
});
