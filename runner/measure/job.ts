import type { Engine, Invocation } from "../engines/engine.js";
import { launch } from "../engines/launch.js";
import { withDispatcher } from "../engines/tenants/dispatcher.js";
import type { Proof } from "../prove/proof.js";
import type { LocalArm } from "../study/arms.js";
import type { Plan } from "../study/plan.js";
import type { StoppingRule } from "../study/study.js";
import { allowedCpus, findSpareCpu } from "../system/cpus.js";
import type { Limits } from "../system/fault.js";
import { procHasOurPids } from "../system/process-tree.js";
import type { Version } from "../system/version.js";
import { type Workload, hasCountedWindows } from "../workloads/workload.js";
import type { CpuPair } from "./hooks/spare-cpu.js";

/** A proved plan, ready to measure. */
export interface Job {
  plan: Plan;
  proofs: Proof[];
  engine: Engine;
  arms: LocalArm[];
  workload: Workload;
  stop: StoppingRule;
  limits: Limits;
  /** What spectax was given, for repeating the study. */
  arguments?: string[];
  spectax?: Version;
}

/** Official scoring keeps a program's threads, and a browser its processes. One CPU would hide them. */
export const isPinned = ({ plan, engine }: Job): boolean =>
  plan.scoring === "paired" && engine.traits.canBePinned;

export function cpuPairFor(
  { workload }: Pick<Job, "workload">,
  pinned: number | null,
): CpuPair | undefined {
  if (pinned === null || !hasCountedWindows(workload) || !procHasOurPids()) return undefined;
  const spare = findSpareCpu(pinned, allowedCpus());
  return spare === null ? undefined : { pinned, spare };
}

/** How each arm's timed processes start. */
export async function invocationsOf(
  job: Pick<Job, "engine" | "arms" | "workload">,
  cpu: number | null,
): Promise<Map<string, Invocation>> {
  const pin = cpu === null ? [] : [`--cpu=${cpu}`];
  const { tenants } = job.workload.settings ?? {};
  const invocations = new Map<string, Invocation>();
  for (const arm of job.arms) {
    const launcher = ["--keep", ...pin, ...(job.workload.launcher ?? []), ...arm.launcher];
    const { argv, blobHash } = await launch(job.engine, { ...arm, launcher });
    const whole = tenants ? await withDispatcher(argv, tenants.flushing) : argv;
    invocations.set(arm.name, { argv: whole, blobHash });
  }
  return invocations;
}
