// From a study to a job.

import { ensureProgram } from "../system/tools/c-programs.js";
import { requireLinux } from "../system/tools/system-packages.js";
import type { Engine } from "../engines/engine.js";
import { findEngine, launch, openEngine, parseEngine, placeholderFor } from "../engines/index.js";
import { nativeEngine } from "../engines/native.js";
import { Fault, type Limits, runToEnd } from "../system/child.js";
import { definesRun, listTests } from "../workloads/inspect.js";
import type { Job } from "../measure/job.js";
import type { LocalArm } from "../study/arms.js";
import { commandWorkload, parseCommand } from "../workloads/command.js";
import { mixesOf, namesIn } from "../study/designs.js";
import { mitigationsOf } from "../study/own-mitigations.js";
import { makePlan } from "./plan.js";
import { findScript, scriptWorkload } from "../workloads/script.js";
import { idleSibling } from "../study/study-schema.js";
import type { Study } from "../study/study-file.js";
import { type Lister, manifestOf, selectSuite } from "../workloads/suite.js";
import type { PrintedFigure, Workload } from "../workloads/workload.js";
import { arrange, prove, requireSound } from "../prove/prove.js";
import type { StoppingRule } from "../records/format.js";
import type { Note } from "../study/notes.js";
import { BadInput, Failure } from "../system/errors.js";
import { hashOf } from "../system/hash.js";
import { memoise } from "../system/memoise.js";
import { inProject } from "../system/paths.js";
import { say } from "../system/progress.js";

export interface Intent {
  /** Nothing is built, proved or timed. */
  isDryRun: boolean;
  /** The user named the mitigations, so one that is unavailable is a failure. */
  wereNamed: boolean;
}

function printedFigureOf(study: Study): PrintedFigure | undefined {
  const { "time-figure": time, "rate-figure": rate } = study;
  if (time !== undefined) return { pattern: time, meaning: "time" };
  return rate === undefined ? undefined : { pattern: rate, meaning: "rate" };
}

function stoppingRuleOf(study: Study): StoppingRule {
  const { budget, precision, core, "per-boot": perBoot } = study;
  const blocks = study.blocks ?? ((budget ?? precision) ? undefined : 10);
  return { blocks, budget, precision, core, perBoot };
}

function notesOnSibling({ sibling }: Study): Note[] {
  if (sibling === undefined) return [];
  if (sibling.toLowerCase() === idleSibling) return [{ kind: "sibling", workload: idleSibling }];
  return [{ kind: "sibling", workload: sibling, hash: hashOf(sibling).slice(0, 8) }];
}

/** The name of a study's engine, or "native" where its workload is a program. */
export async function engineNameOf(study: Study): Promise<string> {
  const { command, suite, engine = "d8", blame } = study;
  const manifest =
    suite === undefined ? undefined : await blame(["suite"], () => manifestOf(suite));
  if ((command ?? manifest?.program) !== undefined) return "native";
  return (await blame(["engine"], () => parseEngine(engine))).name;
}

/** The engine is opened as late as can be, since that may build it. */
async function subjectOf(
  study: Study,
  limits: Limits,
  isDryRun: boolean,
  mitigations: string[],
): Promise<[Engine, Workload]> {
  const { script, command, source, scoring = "paired", engine: selection = "d8" } = study;
  const printed = printedFigureOf(study);
  if (source !== undefined && (script ?? command) !== undefined)
    throw new BadInput("only a suite has a source");
  if (command !== undefined) {
    if (study.engine !== undefined) throw new BadInput("a command runs in no engine");
    const parsed = await study.blame(["command"], () => parseCommand(command, study.folder));
    requireLinux();
    return [nativeEngine(parsed.program), commandWorkload(parsed, scoring, printed)];
  }
  if (printed) throw new BadInput("only a command has a printed figure");

  const open = memoise(async (chosen: string) => {
    const engine = await study.blame(["engine"], () =>
      isDryRun ? findEngine(chosen, mitigations) : openEngine(chosen, mitigations),
    );
    return engine ?? placeholderFor(chosen);
  });
  if (script !== undefined) {
    if (scoring === "official")
      throw new BadInput("a script has no official score; drop --scoring");
    const path = await study.blame(["script"], () => findScript(script));
    const engine = await open(selection);
    const hasRun = engine.hash !== "" && (await definesRun(engine, path, limits));
    if (engine.isBrowser && engine.hash !== "" && !hasRun) {
      throw new BadInput(
        "in a browser a script must define run(), or the start-up is what is timed",
      );
    }
    return [engine, scriptWorkload(path, hasRun)];
  }
  const list: Lister = async (lister, folder) => {
    const engine = await open(selection);
    if (engine.hash === "")
      throw new Failure("this suite's tests are listed by the engine: set that up first");
    return listTests(engine, lister, folder);
  };
  const { suite = "octane", blame } = study;
  const { name: suiteName, program } = manifestOf(suite);
  if (program !== undefined) {
    if (study.engine !== undefined) throw new BadInput(`${suiteName} runs in no engine`);
    requireLinux();
    const workload = await selectSuite(suite, scoring, { source, blame });
    const engine = nativeEngine(
      await ensureProgram(inProject("suites", suiteName, program), "static"),
    );
    return [{ ...engine, version: program }, workload];
  }
  const { name: engine } = parseEngine(selection);
  const workload = await selectSuite(suite, scoring, { engine, source, list, blame });
  return [await open(selection), workload];
}

/** Runs a native program once in an arm, for what the launcher reports of it. */
function reporterOf(
  engine: Engine,
  workload: Workload,
  limits: Limits,
): (arm: LocalArm) => Promise<string> {
  return memoise(async (arm) => {
    const launcher = ["--keep", ...(workload.launcher ?? []), ...arm.launcher];
    const { argv } = await launch(engine, { ...arm, launcher });
    try {
      return (await runToEnd([...argv, ...workload.argumentsFor(workload.tests)], limits)).report;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      throw new Failure(`the ${arm.name} arm ${error.describe()}`);
    }
  });
}

export async function prepareJob(study: Study, { isDryRun, wereNamed }: Intent): Promise<Job> {
  const { design = "alone", scoring = "paired", seed = 1, timeout = 300 } = study;
  const kind = await engineNameOf(study);
  const mitigations = await mitigationsOf(study, kind);
  await study.blame(["design"], () => mixesOf(mitigations, design));
  const limits = { patience: timeout * 1000 };

  const [engine, workload] = await subjectOf(study, limits, isDryRun, namesIn(mitigations));
  const flags = scoring === "paired" ? engine.singleThreadedFlags : [];
  const setting = await arrange(engine, mitigations, { flags, design, scoring });
  const reportOf = kind === "native" ? reporterOf(engine, workload, limits) : undefined;
  const toProve = isDryRun
    ? mitigations.filter(({ name }) => setting.obstacles.has(name))
    : mitigations;
  const proofs = await prove({ ...setting, asked: toProve, reportOf });
  requireSound(proofs, wereNamed);

  const notes = [...setting.notes, ...notesOnSibling(study)];
  const plan = await makePlan({
    ...setting,
    notes,
    study: study.name,
    seed,
    workload,
    mitigations,
  });
  return {
    plan,
    proofs,
    engine,
    arms: setting.arms,
    workload,
    limits,
    stop: stoppingRuleOf(study),
  };
}

/** `given` are the arguments that spectax was given. */
export async function prepareJobs(parts: Study[], intent: Intent, given: string[]): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const part of parts) {
    const job = await prepareJob(part, intent);
    for (const { mitigation, proof } of job.proofs) say(`${mitigation} is ${proof}`);
    jobs.push({ ...job, arguments: given });
  }
  return jobs;
}
