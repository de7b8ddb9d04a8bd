import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Result, analyse } from "../analyse/results.js";
import type { Engine } from "../engines/engine.js";
import { launch, openEngine } from "../engines/index.js";
import { definesRun } from "../measure/inspect-script.js";
import { type Job, measure } from "../measure/sitting.js";
import type { Limits } from "../measure/worker.js";
import { designs } from "../plan/arms.js";
import { selectMitigations } from "../plan/catalogue.js";
import { makePlan } from "../plan/plan.js";
import { findScript, scriptWorkload } from "../plan/script.js";
import { readStudies } from "../plan/study.js";
import { type Workload, selectSuite } from "../plan/suites.js";
import { proveArms, requireSound } from "../prove/prove.js";
import { readRecords } from "../records/folder.js";
import { type Scoring, scorings } from "../records/format.js";
import { renderReport } from "../report/index.js";
import { BadInput, Failure, Stopped } from "../support/errors.js";
import { hashOf } from "../support/hash.js";
import { lookUp, resolveName } from "../support/names.js";
import { say } from "../support/progress.js";

export interface RunOptions {
  engine?: string;
  mitigation?: string[];
  design?: string;
  suite?: string;
  script?: string;
  scoring: string;
  blocks?: number;
  seed: number;
  timeout: number;
  out?: string;
}

/** Checks the user's choice now. A script's workload needs the engine, so that comes later. */
function chooseWorkload(
  { script, suite }: { script?: string; suite: string },
  scoring: Scoring,
): (engine: Engine, limits: Limits) => Promise<Workload> | Workload {
  if (script === undefined) {
    const workload = selectSuite(suite, scoring);
    return () => workload;
  }
  if (scoring === "official") throw new BadInput("a script has no official score; drop --scoring");
  const path = findScript(script);
  return async (engine, limits) => {
    const { argv } = await launch(engine, { flags: [], launcher: [] });
    return scriptWorkload(path, await definesRun(argv, path, limits));
  };
}

async function prepareJob(studyName: string, options: RunOptions): Promise<Job> {
  const study = lookUp("study", studyName, readStudies());
  const mitigations = selectMitigations(options.mitigation ?? study.mitigations);
  const scoring = resolveName("scoring", options.scoring, scorings);
  const design = resolveName("design", options.design ?? study.design, designs);
  const workloadOn = chooseWorkload({ ...options, suite: options.suite ?? study.suite }, scoring);
  const limits = { patience: options.timeout * 1000 };

  const engine = await openEngine(options.engine ?? study.engine);
  const flags = scoring === "paired" ? engine.singleThreadedFlags : [];
  const { proofs, ...layout } = await proveArms(engine, mitigations, { flags, design, scoring });
  requireSound(proofs, options.mitigation !== undefined);
  for (const { mitigation, proof } of proofs) say(`${mitigation} is ${proof}`);

  const workload = await workloadOn(engine, limits);
  const plan = await makePlan({
    study: study.name,
    seed: options.seed,
    engine,
    workload,
    mitigations,
    ...layout,
  });
  const blocks = options.blocks ?? study.blocks;
  return { plan, proofs, engine, arms: layout.arms, workload, limits, blocks };
}

/** Returns true if a signal stopped it. */
async function measureUntilStopped(job: Job, folder: string): Promise<boolean> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const signals = ["SIGINT", "SIGTERM"];
  for (const signal of signals) process.on(signal, stop);
  try {
    const limits = { ...job.limits, signal: controller.signal };
    if ((await measure({ ...job, limits }, folder)) === 0) {
      say(
        `${folder} is finished. Raise --blocks above ${job.blocks} to add blocks, ` +
          "or give --out a new folder to start afresh.",
      );
    }
    return false;
  } catch (error) {
    if (error !== controller.signal.reason) throw error;
    return true;
  } finally {
    // One Ctrl-C can come twice, from the terminal and through npm, and must not cut the report off.
    if (!controller.signal.aborted) for (const signal of signals) process.off(signal, stop);
  }
}

/** Measures what the job's folder lacks, then reports on all that it holds. */
export async function measureAndReport(job: Job, out?: string): Promise<Result[]> {
  const folder = out ?? join("results", `${job.plan.study}-${hashOf(job.plan).slice(0, 10)}`);
  const wasStopped = await measureUntilStopped(job, folder);

  const results = analyse(readRecords(folder));
  const page = resolve(folder, "report.html");
  writeFileSync(page, await renderReport("html", results));
  process.stdout.write(`${await renderReport("text", results)}\nReport: ${page}\n`);

  if (wasStopped) throw new Stopped("the study");
  if (results.some(({ failures }) => failures.length > 0)) {
    throw new Failure("some runs failed, and the report names them. To retry, use a new --out.");
  }
  return results;
}

export async function run(studyName: string, options: RunOptions): Promise<void> {
  await measureAndReport(await prepareJob(studyName, options), options.out);
}
