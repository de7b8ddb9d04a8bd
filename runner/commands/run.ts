import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { judgeAgainst } from "../analyse/limit.js";
import { type Result, analyse, headlineEffects } from "../analyse/results.js";
import { describeHost } from "../measure/host.js";
import type { Job } from "../measure/job.js";
import { historyIn, measure } from "../measure/sitting.js";
import { type StudyFields, findStudy } from "../plan/study.js";
import { readRecords } from "../records/folder.js";
import { renderReport } from "../report/index.js";
import { figureOf, nameOf } from "../report/phrases.js";
import { Failure, Stopped, exitStatus, isSystemError } from "../support/errors.js";
import { hashOf } from "../support/hash.js";
import { say } from "../support/progress.js";
import { dryRun } from "./dry-run.js";
import { prepareJob } from "./prepare.js";

export interface RunOptions {
  /** What the command line says in place of the study's file. */
  fields: StudyFields;
  out?: string;
  dryRun?: boolean;
}

const isFullDisk = (error: unknown): error is Error =>
  isSystemError(error) && ["ENOSPC", "EDQUOT", "EFBIG"].includes(error.code ?? "");

/** Returns what stopped it early, if anything did. */
async function measureUntilStopped(job: Job, folder: string): Promise<Stopped | undefined> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const signals = ["SIGINT", "SIGTERM"];
  for (const signal of signals) process.on(signal, stop);
  try {
    const limits = { ...job.limits, signal: controller.signal };
    if (!(await measure({ ...job, limits }, folder))) {
      say(
        `${folder} is finished. Raise --blocks to add blocks, or give --out a new folder to start afresh.`,
      );
    }
    return undefined;
  } catch (error) {
    if (isFullDisk(error))
      return new Stopped("the study", `no room in ${folder}: ${error.message}`);
    if (error !== controller.signal.reason) throw error;
    return new Stopped("the study");
  } finally {
    // One Ctrl-C can come twice, from the terminal and through npm, and must not cut the report off.
    if (!controller.signal.aborted) for (const signal of signals) process.off(signal, stop);
  }
}

function folderOf(jobs: Job[]): string {
  const plans = jobs.map(({ plan }) => plan);
  return join(
    "results",
    `${plans[0]?.study}-${hashOf(plans.length > 1 ? plans : plans[0]).slice(0, 10)}`,
  );
}

/** A folder holds one plan, so each part of a study has its own. */
const placesOf = (jobs: Job[], folder: string): [Job, string][] =>
  jobs.map((job, n) => [job, jobs.length > 1 ? join(folder, `part-${n + 1}`) : folder]);

/** Measures what the folder lacks, then reports on all that it holds. Returns this host's. */
export async function measureAndReport(jobs: Job[], folder = folderOf(jobs)): Promise<Result[]> {
  const places = placesOf(jobs, folder);
  const { id } = await describeHost();
  // A later part's folder may hold another plan, which must not come out hours from now.
  for (const [job, place] of places) historyIn(place, job, { id });
  let stopped;
  for (const [job, place] of places) stopped ??= await measureUntilStopped(job, place);

  const results = analyse(places.flatMap(([, place]) => readRecords(place)));
  process.stdout.write(await renderReport("text", results));
  try {
    const page = resolve(folder, "report.html");
    writeFileSync(page, await renderReport("html", results));
    process.stdout.write(`\nReport: ${page}\n`);
  } catch (error) {
    if (!stopped && !isFullDisk(error)) throw error;
    stopped ??= new Stopped("the report", `no room in ${folder}`);
  }

  if (stopped) throw stopped;
  const own = results.filter(({ host }) => host.id === id);
  if (own.some(({ failures }) => failures.length > 0)) {
    throw new Failure("some runs failed, and the report names them. To retry, use a new --out.");
  }
  return own;
}

function applyLimit(limit: number, results: Result[]): void {
  const { verdict, effects } = judgeAgainst(limit, results.flatMap(headlineEffects));
  const figures = effects.map((effect) => `${nameOf(effect)} ${figureOf(effect)}`).join("; ");
  console.log(
    `Against the limit of ${Number((limit * 100).toPrecision(6))}%: ${verdict} (${figures})`,
  );
  process.exitCode = verdict === "below" ? exitStatus.done : exitStatus[verdict];
}

export async function run(given: string, options: RunOptions): Promise<void> {
  const study = findStudy(given, options.fields);
  const isDryRun = options.dryRun === true;
  const intent = { isDryRun, wereNamed: "mitigations" in options.fields };
  const jobs: Job[] = [];
  for (const part of study.parts ?? [study]) jobs.push(await prepareJob(part, intent));
  if (isDryRun) {
    for (const [job, place] of placesOf(jobs, options.out ?? folderOf(jobs)))
      await dryRun(job, place);
    return;
  }
  const results = await measureAndReport(jobs, options.out);
  if (study["max-overhead"] !== undefined) applyLimit(study["max-overhead"], results);
}
