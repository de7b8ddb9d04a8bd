import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { findBuiltD8 } from "../../dist/engines/d8/build.js";
import { openD8 } from "../../dist/engines/d8/d8.js";
import { inProject } from "../../dist/system/paths.js";

const stored = findBuiltD8();
const skip = !stored && "the patched d8 is not in the cache; `npm start -- build` builds it";
if (skip && process.env.SPECTAX_REQUIRE_ENGINE) throw new Error(skip);

export const describeWithEngine = (name, tests) => describe(name, { skip }, tests);

export const bareD8 = stored && join(stored.folder, "d8");

/** The command that starts d8 with these flags and their blob. */
export const d8With = async (...flags) => (await (await openD8()).invoke(flags)).argv;

export const inEngine = (name) => inProject("v8-patches", "tests", "in-engine", name);

export const messagesIn = (output) =>
  Array.from(output.matchAll(/^@spectax (.*)/gm), ([, json]) => JSON.parse(json));

/** The tables of a page of the manual that are headed "Access", as { probe: { tier: cell } }. */
export function readCoverage(page) {
  const manual = readFileSync(inProject("v8-patches", "docs", page), "utf8");
  const entries = Array.from(manual.matchAll(/^\| Access .*(\n\|.*)+/gm), ([table]) => {
    const [[, ...tiers], , ...rows] = table
      .split("\n")
      .map((line) => line.split(/ *\| */).slice(1, -1));
    const cellsOf = (cells) =>
      tiers.map((tier, n) => [tier, cells[n]]).filter(([, c]) => c !== "-");
    return rows.map(([probe, ...cells]) => [probe, Object.fromEntries(cellsOf(cells))]);
  });
  return Object.fromEntries(entries.flat());
}
