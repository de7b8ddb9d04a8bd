import { engines } from "../engines/index.js";
import { readCatalogue, readSets } from "../study/catalogue.js";
import { readManifests } from "../study/manifests.js";
import { ownPages, readPages } from "../study/pages-file.js";
import { readStudies } from "../study/study-file.js";
import { alignColumns } from "../system/text.js";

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
      .map(({ name, tests, hasPages }) => {
        const names = Object.keys(hasPages ? readPages(ownPages).pages : tests).join(", ");
        return `Tests of ${name}\n  ${names}${hasPages ? "; each as NAME-warm; all" : ""}`;
      }),
  ];
  console.log(sections.join("\n\n"));
}
