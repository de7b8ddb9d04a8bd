// The library. docs/library.md describes it.

import type { Selection } from "./analyse/selection.js";
import { readHosts } from "./fleet/hosts-file.js";
import { runOnHosts } from "./fleet/run-on-hosts.js";
import { renderReport } from "./report/index.js";
import type { Report } from "./report/json-types.js";
import type { Rendered } from "./report/view.js";
import { reportOn } from "./run/gather.js";
import { runHere } from "./run/run.js";
import { type StudyOptions, studyFromOptions } from "./study/options.js";
import { BadInput, Failure, isSystemError } from "./system/errors.js";
import type { TaskEvent } from "./system/events.js";
import { inTask } from "./system/task.js";

export { LimitNotMet } from "./run/conclude.js";
export { BadInput, Failure, Stopped } from "./system/errors.js";
export type {
  Report,
  ReportedEffect,
  ReportedFootprint,
  ReportedLevel,
  ReportedStudy,
  ReportedTrend,
} from "./report/json-types.js";
export type { StudyOptions } from "./study/options.js";
export type { Advance, Message, TaskEvent } from "./system/events.js";

export interface RunOptions extends StudyOptions {
  /** A ready-made study or a study file, which the other keys override. */
  study?: string;
  /** The results folder. By default, one under results/. */
  out?: string;
  /** A hosts file. The whole study runs on each of them. */
  hosts?: string;
  onEvent?: (event: TaskEvent) => void;
  /** Stops the study, which the same call then resumes. */
  signal?: AbortSignal;
}

export interface ReportOptions extends Selection {
  published?: boolean;
  anonymise?: boolean;
  /** A hosts file, for labels. */
  hosts?: string;
}

const parsed = (json: Rendered): Report => JSON.parse(json as string) as Report;

/** A full disk or a missing file is then a Failure too, as it is for the command. */
function asFailure(error: unknown): never {
  throw isSystemError(error) ? new Failure(error.message, { cause: error }) : error;
}

/** Measures a study, or resumes it. Gives what `spectax report --format json` prints of its folder. */
export function run(options: RunOptions = {}): Promise<Report> {
  const { study: name, out, hosts, onEvent, signal, ...keys } = options;
  return inTask({ onEvent, signal }, async () => {
    const study = studyFromOptions(name, keys);
    const { results, missing, shortfall } = await (hosts === undefined
      ? runHere(study, out)
      : runOnHosts(study, readHosts(hosts), out));
    if (shortfall) throw shortfall;
    return parsed(await renderReport("json", results, { missing }));
  }).catch(asFailure);
}

/** Gives what `spectax report --format json` prints of these results folders. */
export function report(folders: string[], options: ReportOptions = {}): Promise<Report> {
  return inTask({}, async () => {
    if (!Array.isArray(folders) || folders.length === 0)
      throw new BadInput("report() takes a list of results folders");
    const hosts = options.hosts === undefined ? [] : readHosts(options.hosts);
    return parsed(await reportOn(folders, "json", { ...options, hosts }));
  }).catch(asFailure);
}
