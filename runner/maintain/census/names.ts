// The manual's lists of mitigations, which the catalogue explains once for it and for reports.

import { readCatalogue, readSets, selectMitigations } from "../../study/catalogue.js";
import { findStudy } from "../../study/study-file.js";
import type { Passage } from "./sources.js";

export function ladder(): Passage {
  const mitigations = selectMitigations(
    findStudy("default", {}).parts[0]?.fields.mitigations ?? [],
  );
  return [mitigations.map(({ name, summary }) => `- \`${name}\`: ${summary}.`).join("\n")];
}

export function catalogue(): Passage {
  const rows = Object.values(readCatalogue()).map(({ name, summary, engines = {}, process }) => [
    name,
    summary,
    process ? "any" : Object.keys(engines).join(", "),
  ]);
  return [[["Mitigation", "What it does", "Engines"], ...rows]];
}

export function sets(): Passage {
  const rows = Object.values(readSets()).map(({ name, summary, members = [] }) => [
    name,
    summary,
    members.map((member) => member.name).join(", "),
  ]);
  return [[["Set", "What it is", "Contains"], ...rows]];
}
