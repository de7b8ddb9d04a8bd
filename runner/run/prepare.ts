// From a study to its jobs: each part's subject is found, and its arms are proved and planned.

import type { Engine } from "../engines/engine.js";
import { findEngine, openEngine, parseEngine, placeholderFor } from "../engines/index.js";
import { launch } from "../engines/launch.js";
import { nativeName } from "../engines/native.js";
import type { Job } from "../measure/job.js";
import { requireRoom } from "../measure/room.js";
import type { Proof } from "../prove/proof.js";
import { type ProofOptions, type Setting, arrange, prove, unavailableIn } from "../prove/prove.js";
import type { LocalArm } from "../study/arms.js";
import { membersOf } from "../study/catalogue.js";
import { mixesOf, namesIn } from "../study/designs.js";
import { type Chosen, mitigationsOf } from "../study/own-mitigations.js";
import type { Part, Study } from "../study/study.js";
import { runToEnd } from "../system/child.js";
import { Failure } from "../system/errors.js";
import { Fault, type Limits } from "../system/fault.js";
import { memoise } from "../system/memoise.js";
import { say } from "../system/task.js";
import { extended } from "../workloads/extras.js";
import { workloadKindOf } from "../workloads/index.js";
import type { EngineOpener, Workload, WorkloadKind } from "../workloads/workload.js";
import { requireLimitedMetrics } from "./limit.js";
import { makePlan } from "./plan.js";
import { requireSound } from "./verify.js";

/** What can be known of a part before any engine is opened. */
export interface Sketch extends Chosen {
  kind: WorkloadKind;
  engineName: string;
  /** Of all that the engine must be able to turn on. */
  names: string[];
}

export async function sketchOf(part: Part): Promise<Sketch> {
  const kind = await workloadKindOf(part);
  const engineName = kind.isNative
    ? nativeName
    : (await part.blame(["engine"], () => parseEngine(part.engine))).name;
  const { measured, held } = await mitigationsOf(part, engineName);
  await part.blame(["design"], () => mixesOf(measured, part.design));
  return { kind, engineName, measured, held, names: namesIn([...held, ...measured]) };
}

export function arrangePart(
  { design, scoring, fields }: Part,
  { measured, held }: Chosen,
  engine: Engine,
  obstacleOfHost?: ProofOptions["obstacleOfHost"],
): Promise<Setting> {
  const flags = scoring === "paired" ? engine.traits.singleThreadedFlags : [];
  const areApart = membersOf(held).some(({ engines }) => engines?.[engine.name]?.needsTenants);
  const tenants = fields.tenants ? { shareProcess: fields.tenants > 1 && !areApart } : undefined;
  return arrange(engine, measured, { design, scoring, flags, held, tenants, obstacleOfHost });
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

function openerOf({ engine, blame }: Part, { names }: Sketch, isDryRun = false): EngineOpener {
  return memoise<void, Promise<Engine>>(async () => {
    const opener = isDryRun ? findEngine : openEngine;
    return (await blame(["engine"], () => opener(engine, names))) ?? placeholderFor(engine);
  });
}

/** The proofs that a run would begin with. Only a native program needs its workload for them. */
export async function provePart(part: Part): Promise<Proof[]> {
  const sketch = await sketchOf(part);
  const open = openerOf(part, sketch);
  if (!sketch.kind.isNative) return prove(await arrangePart(part, sketch, await open()));
  const { engine, workload } = await sketch.kind.resolve(part, open);
  const reportOf = reporterOf(engine, workload, part.limits);
  return prove({ ...(await arrangePart(part, sketch, engine)), reportOf });
}

export interface Intent extends Partial<Pick<Study, "wereNamed">> {
  /** Nothing is built, proved or timed, and none of the user's code runs. */
  isDryRun?: boolean;
  /** Other hosts will run it, so what this one cannot toggle is no failure. */
  isForHosts?: boolean;
}

export async function prepareJob(part: Part, intent: Intent): Promise<Job> {
  const { isDryRun, isForHosts, wereNamed = false } = intent;
  const { study, seed, settings, limits, stop } = part;
  const sketch = await sketchOf(part);
  const open = openerOf(part, sketch, isDryRun);
  const subject = await sketch.kind.resolve(part, open, isDryRun);
  const [{ engine }, workload] = [subject, await extended(part, subject)];

  const setting = await arrangePart(part, sketch, engine);
  if (!isDryRun) await requireRoom({ engine, arms: setting.arms, workload, limits });
  const reportOf = engine.traits.runsProbes ? undefined : reporterOf(engine, workload, limits);
  const proofs = isDryRun ? unavailableIn(setting) : await prove({ ...setting, reportOf });
  if (!isForHosts) requireSound(proofs, wereNamed);

  const mitigations = sketch.measured;
  const plan = await makePlan({ ...setting, study, seed, settings, workload, mitigations });
  return { plan, proofs, engine, arms: setting.arms, workload, limits, stop };
}

export async function prepareJobs(study: Study, intent: Intent = {}): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const part of study.parts) {
    const job = await prepareJob(part, { ...intent, wereNamed: study.wereNamed });
    requireLimitedMetrics(study.limit, job.plan);
    for (const { mitigation, proof, evidence } of job.proofs)
      say(`${mitigation} is ${proof}${proof === "unavailable" ? `: ${evidence}` : ""}`);
    jobs.push({ ...job, arguments: study.arguments, spectax: study.spectax });
  }
  return jobs;
}
