import { readFileSync, readdirSync } from "node:fs";
import { inProject } from "../../dist/system/paths.js";

const pagesUnder = (folder) =>
  readdirSync(inProject(folder), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name}`);

export const manual = ["README.md", "CONTRIBUTING.md", ...pagesUnder("docs")];
export const pages = [
  ...manual,
  "NOTICES.md",
  "CHANGELOG.md",
  ...["runner", "suites", "v8-patches", "reports"].flatMap(pagesUnder),
];
export const textOf = (page) => readFileSync(inProject(page), "utf8");
export const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(
    ([, block]) => block,
  );
