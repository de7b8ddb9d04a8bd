import { readFileSync, readdirSync } from "node:fs";
import { inProject } from "../../dist/system/paths.js";

export const pages = [
  "README.md",
  "NOTICES.md",
  ...readdirSync(inProject("docs")).map((name) => `docs/${name}`),
];
export const textOf = (page) => readFileSync(inProject(page), "utf8");
export const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(
    ([, block]) => block,
  );
