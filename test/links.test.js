import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { inProject } from "../dist/system/paths.js";
import { pages, textOf } from "./support/manual.js";

for (const page of pages) {
  test(`every link of ${page} leads to a file and a heading`, () => {
    const anchorOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
    const isBroken = ([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(inProject(target))) return true;
      return (
        anchor &&
        !textOf(target)
          .match(/(?<=^#+ ).*/gm)
          .map(anchorOf)
          .includes(anchor)
      );
    };
    const prose = textOf(page).replace(/^```[^]*?^```/gm, "");
    const links = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    assert.deepEqual(
      links.filter(isBroken).map(([link]) => link),
      [],
    );
  });
}
