import { engineKinds } from "../engines/index.js";
import { describeNetwork } from "../report/notes.js";
import { readCatalogue, readSets } from "../study/catalogue.js";
import { readManifests } from "../study/manifests.js";
import { networkProfiles } from "../study/network.js";
import { readStudies } from "../study/study-file.js";
import { alignColumns } from "../system/text.js";
import { describeTestsOf } from "../workloads/index.js";

function section(heading: string, table: Record<string, { summary?: string }>): string {
  const rows = Object.entries(table).map(([name, { summary = "" }]) => ["", name, summary]);
  return `${heading}\n${alignColumns(rows)}`;
}

export function list(): void {
  const suites = readManifests();
  const networks = Object.entries(networkProfiles).map(
    ([name, profile]) => [name, { summary: describeNetwork(profile) }] as const,
  );
  const sections = [
    section("Studies", readStudies()),
    section("Engines", engineKinds),
    section("Mitigations", readCatalogue()),
    section("Sets of mitigations", readSets()),
    section("Networks", Object.fromEntries(networks)),
    section("Suites", suites),
    ...Object.values(suites).flatMap((manifest) => {
      const tests = describeTestsOf(manifest);
      return tests ? `Tests of ${manifest.name}\n  ${tests}` : [];
    }),
  ];
  console.log(sections.join("\n\n"));
}
