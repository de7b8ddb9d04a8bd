// The library. docs/reference.md describes it.

import { z } from "zod";
import { readHosts } from "./fleet/hosts-file.js";
import { runOnHosts } from "./fleet/run-on-hosts.js";
import { renderReport } from "./report/index.js";
import type { Report } from "./report/json-types.js";
import { reportOn } from "./run/gather.js";
import { requireRoomForPage } from "./run/outputs.js";
import { runHere } from "./run/run.js";
import { type StudyOptions, studyFromOptions } from "./study/options.js";
import { parseLimits } from "./study/study-schema.js";
import { mapping } from "./study/user-schema.js";
import { BadInput, asFailure } from "./system/errors.js";
import type { TaskEvent } from "./system/events.js";
import { faultOf } from "./system/schema.js";
import { type Task, fromTaskFolder, inTask } from "./system/task.js";

export { LimitNotMet } from "./run/limit.js";
export { BadInput, Failure, Stopped } from "./system/errors.js";
export type * from "./report/json-types.js";
export type { StudyOptions } from "./study/options.js";
export type { Advance, Message, TaskEvent } from "./system/events.js";
import { ownVersion } from "./system/version.js";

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

const path = z.string().min(1);
const list = z.array(z.string());

/** The study's own keys have their schema. */
const runSchema = z
  .looseObject({
    study: path,
    out: path,
    hosts: path,
    onEvent: z.custom((value) => typeof value === "function", "it should be a function"),
    signal: z.instanceof(AbortSignal),
  })
  .partial();

const reportSchema = mapping({
  study: list,
  engine: list,
  suite: list,
  mitigation: list,
  published: z.boolean(),
  anonymise: z.boolean(),
  /** A hosts file, for labels. */
  hosts: path,
  /** As a study's. If it is not met, LimitNotMet is thrown. */
  "max-overhead": z.string(),
}).partial();
export type ReportOptions = z.infer<typeof reportSchema>;

function requireValid(schema: z.ZodType, options: unknown): void {
  const { error } = schema.safeParse(options);
  if (error) throw new BadInput(faultOf(error));
}

/** A full disk or a missing file is a Failure too, as it is for the command. */
async function asCall(task: Task, renderJson: () => Promise<unknown>): Promise<Report> {
  try {
    return JSON.parse((await inTask(task, renderJson)) as string) as Report;
  } catch (error) {
    throw asFailure(error);
  }
}

/** Measures a study, or resumes it. Gives what `spectax report --format json` prints of its folder. */
export async function run(options: RunOptions = {}): Promise<Report> {
  requireValid(runSchema, options);
  const { study: name, out: given, hosts, onEvent, signal, ...keys } = options;
  return asCall({ onEvent, signal, folder: process.cwd() }, async () => {
    const study = studyFromOptions(name, keys);
    const out = given && fromTaskFolder(given);
    if (out) requireRoomForPage(out);
    const { results, missing, shortfall } = await (hosts === undefined
      ? runHere(study, out)
      : runOnHosts(study, readHosts(fromTaskFolder(hosts)), out));
    if (shortfall) throw shortfall;
    return renderReport("json", results, { missing, spectax: ownVersion() });
  });
}

/** Gives what `spectax report --format json` prints of these results folders. */
export function report(folders: string[], options: ReportOptions = {}): Promise<Report> {
  return asCall({}, async () => {
    if (!z.array(path).min(1).safeParse(folders).success)
      throw new BadInput("report() takes a list of results folders");
    requireValid(reportSchema, options);
    const hosts = options.hosts === undefined ? [] : readHosts(options.hosts);
    const limit = options["max-overhead"];
    const maxOverhead = limit === undefined ? undefined : parseLimits(limit);
    const { rendered, shortfall } = await reportOn(folders, "json", {
      ...options,
      hosts,
      maxOverhead,
    });
    if (shortfall) throw shortfall;
    return rendered;
  });
}
