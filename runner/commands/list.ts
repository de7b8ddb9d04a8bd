import { engines } from "../engines/index.js";
import { readCatalogue, readSets } from "../plan/catalogue.js";
import { readManifests } from "../plan/manifests.js";
import { readStudies } from "../plan/study.js";
import { alignColumns } from "../report/text.js";

function section(heading: string, table: Record<string, { summary?: string }>): string {
  const rows = Object.entries(table).map(([name, { summary = "" }]) => ["", name, summary]);
  return `${heading}\n${alignColumns(rows)}`;
}

export function list(): void {
  const suites = readManifests();
  const sections = [
    section("Studies", readStudies()),
    section("Engines", engines),
    section("Mitigations", readCatalogue()),
    section("Sets of mitigations", readSets()),
    section("Suites", suites),
    ...Object.values(suites)
      .filter(({ lister }) => !lister)
      .map(({ name, tests }) => `Tests of ${name}\n  ${Object.keys(tests).join(", ")}`),
  ];
  console.log(sections.join("\n\n"));
}
