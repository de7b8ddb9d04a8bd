// Adds this machine to the reference records, and remakes all that is made from them.

import { readFileSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { median, rollup } from "d3-array";
import { format, resolveConfig } from "prettier";
import { stringify } from "yaml";
import { coreLevelsFile, designOf } from "../../analyse/core-levels.js";
import { type Result, analyse } from "../../analyse/results.js";
import { present } from "../../commands/run.js";
import { readAllRecords } from "../../records/folder.js";
import { referenceFolder } from "../../records/reference.js";
import { outcomeOf } from "../../report/bridges.js";
import { viewOf } from "../../report/index.js";
import { render as drawCharts } from "../../report/svg.js";
import { conclude } from "../../run/conclude.js";
import { packInto } from "../../run/pack.js";
import { measureJobs, runHere } from "../../run/run.js";
import { findStudy } from "../../study/study-file.js";
import { Failure } from "../../system/errors.js";
import { writeWhole } from "../../system/files.js";
import { lookUp } from "../../system/names.js";
import { inProject } from "../../system/paths.js";
import { say } from "../../system/task.js";
import { prepareBridge } from "../bridge.js";
import { withPassagesRemade } from "./passages.js";

async function addSitting(): Promise<void> {
  // One that was interrupted resumes here. One that is done moves aside for the next.
  const folder = inProject("results", "census");
  present(await runHere({ ...findStudy("default", {}), arguments: ["run"] }, folder));
  packInto(referenceFolder, [folder], { anonymise: true });
  renameSync(folder, `${folder}-${new Date().toISOString().replace(/[-:]|\..*/g, "")}`);
}

/** Only where the control bore the level out. */
function coreLevelsIn(results: Result[]): string {
  const levels = results
    .filter(({ core }) => core.proof === "verified")
    .flatMap(({ host, core }) =>
      Array.from(core.levels, ([loop, level]) => ({ loop, level, design: designOf(host.cpu) })),
    );
  const table = rollup(
    levels,
    (own) => median(own, ({ level }) => level),
    ({ loop }) => loop,
    ({ design }) => design,
  );
  const comment = readFileSync(coreLevelsFile, "utf8").replace(/\n\n[^]*/, "");
  return `${comment}\n\n${stringify(table, { sortMapEntries: true })}`;
}

/** Each file that the census makes a part of, or that is a chart in the manual, as the records now give it. */
export async function remadePages(): Promise<Map<string, string>> {
  const view = viewOf(analyse(readAllRecords(referenceFolder)));
  const manual = [inProject(), inProject("docs"), referenceFolder].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : [])),
  );
  const charts = Object.fromEntries(drawCharts(view));
  const pages = new Map([[coreLevelsFile, coreLevelsIn(view.series.flat())]]);
  for (const path of manual) {
    const text = readFileSync(path, "utf8");
    for (const [, name = ""] of text.matchAll(/reference\/figures\/([\w-]+\.svg)/g))
      pages.set(join(referenceFolder, "figures", name), lookUp("chart", name, charts));
    if (!text.includes("<!-- census")) continue;
    const options = { ...(await resolveConfig(path)), filepath: path };
    pages.set(path, await format(withPassagesRemade(text, view), options));
  }
  return pages;
}

export async function takeCensus({ measure }: { measure: boolean }): Promise<void> {
  if (measure) await addSitting();
  for (const [path, text] of await remadePages()) writeWhole(path, text);
  say("The reference records, their charts and the manual's tables now agree. Commit them.");
}

/** A bridge that fails is a result too, and is kept. The same command with more blocks resumes it. */
export async function takeBridge(oldD8: string, { blocks }: { blocks: number }): Promise<void> {
  const measured = await measureJobs([await prepareBridge(oldD8, { blocks })]);
  present(await conclude(measured));
  packInto(referenceFolder, [measured.folder], { anonymise: true });
  await takeCensus({ measure: false });
  const [own] = measured.own as [Result];
  const bridge = analyse(readAllRecords(referenceFolder))[0]?.bridges.findLast(
    ({ host, newer }) => host === own.host.id && newer === own.edition,
  );
  if (!bridge) throw new Failure("the reference records lack the bridge");
  if (bridge.holds) return say(outcomeOf(bridge));
  throw new Failure(
    outcomeOf(bridge) + (bridge.verdict === "undecided" ? " Raise --blocks to add some." : ""),
  );
}
