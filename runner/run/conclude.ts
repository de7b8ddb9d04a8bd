// How every run ends: with its page, and with what fell short.

import { resolve } from "node:path";
import type { Result } from "../analyse/results.js";
import { renderReport } from "../report/index.js";
import type { Limit } from "../study/study.js";
import { Failure, Stopped, isFullDisk, isSystemError } from "../system/errors.js";
import { writeWhole } from "../system/files.js";
import { ownVersion } from "../system/version.js";
import { judge } from "./limit.js";

export interface Measured {
  folder: string;
  /** All that the folder holds. */
  results: Result[];
  /** Those that this run answers for. */
  own: Result[];
  /** The hosts that have finished no block. */
  missing?: string[];
  /** Why it is not finished. */
  unfinished?: Error;
}

export interface Conclusion extends Pick<Measured, "results" | "own" | "missing"> {
  /** The path of report.html, if it was written. */
  page?: string;
  /** The verdict against the study's limit, in words. */
  verdict?: string;
  /** For the caller to throw, once it has shown the results. */
  shortfall?: Error;
}

export async function conclude(measured: Measured, limit?: Limit): Promise<Conclusion> {
  const { folder, results, own, missing, unfinished } = measured;
  const page = resolve(folder, "report.html");
  const spectax = ownVersion();
  try {
    writeWhole(page, (await renderReport("html", results, { missing, spectax })) as string);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const noRoom = isFullDisk(error) && new Stopped("the report", `no room in ${folder}`);
    return { results, own, missing, shortfall: unfinished ?? (noRoom || error) };
  }
  const written = { results, own, missing, page };
  if (unfinished) return { ...written, shortfall: unfinished };
  if (own.some(({ failures }) => failures.length > 0)) {
    const advice = "some runs failed, and the report names them. To retry, use a new --out.";
    return { ...written, shortfall: new Failure(advice) };
  }
  return { ...written, ...(limit && judge(limit, own)) };
}
