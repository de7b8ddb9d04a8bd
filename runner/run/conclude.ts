// How every run ends: with its report, and its verdict against any limit.

import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { judgeAgainst } from "../analyse/limit.js";
import { type Result, headlineEffects } from "../analyse/results.js";
import type { CoreState } from "../records/format.js";
import { renderReport } from "../report/index.js";
import { figureOf, nameOf } from "../report/phrases.js";
import { Failure, Stopped, exitStatus, isFullDisk } from "../system/errors.js";

/** Prints the result, and writes the page. Returns a stop if there was no room for that. */
export async function present(
  results: Result[],
  folder: string,
  missing?: string[],
): Promise<Stopped | undefined> {
  const rendered = async (format: string): Promise<string> =>
    (await renderReport(format, results, { missing })) as string;
  process.stdout.write(await rendered("text"));
  try {
    const page = resolve(folder, "report.html");
    writeFileSync(page, await rendered("html"));
    process.stdout.write(`\nReport: ${page}\n`);
    return undefined;
  } catch (error) {
    if (!isFullDisk(error)) throw error;
    return new Stopped("the report", `no room in ${folder}`);
  }
}

export function requireNoFailure(results: Result[]): void {
  if (results.every(({ failures }) => failures.length === 0)) return;
  throw new Failure("some runs failed, and the report names them. To retry, use a new --out.");
}

export function applyLimit(limit: number, results: Result[], state?: CoreState): void {
  const { verdict, effects } = judgeAgainst(limit, results.flatMap(headlineEffects), state);
  const figures = effects.map((effect) => `${nameOf(effect)} ${figureOf(effect)}`).join("; ");
  console.log(
    `Against the limit of ${Number((limit * 100).toPrecision(6))}%${state ? `, with the core ${state}` : ""}: ${verdict} (${figures})`,
  );
  process.exitCode = verdict === "below" ? exitStatus.done : exitStatus[verdict];
}
