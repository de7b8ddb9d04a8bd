import { type Result, analyse } from "../analyse/results.js";
import { describeHost } from "../system/host.js";
import type { Job } from "../measure/job.js";
import { measureParts, placesOf } from "../run/measure.js";
import { type StudyFields, findStudy } from "../study/study-file.js";
import { readRecords } from "../records/folder.js";
import { readRoster } from "../records/roster.js";
import { BadInput } from "../system/errors.js";
import { applyLimit, present, requireNoFailure } from "../run/conclude.js";
import { dryRun } from "../run/dry-run.js";
import { prepareJobs } from "../run/prepare.js";
import { folderOf } from "../run/results-folder.js";

export interface RunOptions {
  /** What the command line says in place of the study's file. */
  fields: StudyFields;
  out?: string;
  dryRun?: boolean;
  /** The hosts file. */
  hosts?: string;
}

/** Measures what the folder lacks, then reports on all that it holds. Returns this host's. */
export async function measureAndReport(jobs: Job[], folder = folderOf(jobs)): Promise<Result[]> {
  if (readRoster(folder)) throw new BadInput(`${folder} holds a study that was run with --hosts`);
  const stopped = await measureParts(jobs, folder);
  const results = analyse(placesOf(jobs, folder).flatMap(([, place]) => readRecords(place)));
  // A study that was stopped may have had no room even for its folder.
  const unwritten = await present(results, folder).catch((error: unknown) => {
    throw stopped ?? error;
  });
  const stop = stopped ?? unwritten;
  if (stop) throw stop;
  const { id } = await describeHost();
  const own = results.filter(({ host }) => host.id.startsWith(id));
  requireNoFailure(own);
  return own;
}

/** The arguments that another person could repeat the study with. */
export function repeatableArguments(): string[] {
  const given = process.argv
    .slice(2)
    .filter((word, n, all) => !/^--out(=|$)/.test(word) && all[n - 1] !== "--out");
  return given[0] === "run" ? given : ["run", ...given];
}

export async function run(given: string, options: RunOptions): Promise<void> {
  const study = findStudy(given, options.fields);
  const isDryRun = options.dryRun === true;
  // In a dry run for other hosts, what this one cannot toggle is no failure.
  const wereNamed = "mitigations" in options.fields && options.hosts === undefined;
  const jobs = await prepareJobs(
    study.parts ?? [study],
    { isDryRun, wereNamed },
    repeatableArguments(),
  );
  if (isDryRun) {
    for (const [job, place] of placesOf(jobs, options.out ?? folderOf(jobs)))
      await dryRun(job, place);
    return;
  }
  const results = await measureAndReport(jobs, options.out);
  if (study["max-overhead"] !== undefined) applyLimit(study["max-overhead"], results, study.core);
}
