// All that happens around a turn in lockstep, and what is measured there besides the time.

import type { Metric } from "../../study/plan.js";
import type { Workload } from "../../workloads/workload.js";
import type { Watch } from "../watch.js";
import { coldStarts } from "./cold-starts.js";
import { cpuTime } from "./cpu-time.js";
import type { Hook, Stage } from "./hook.js";
import type { KeptBrowsers } from "./kept-browsers.js";
import { memory } from "./memory.js";
import { readCore } from "./read-core.js";
import { lengths } from "./request-lengths.js";
import { type Sampler, sample } from "./sampler.js";
import { type CpuPair, useSpareCpu } from "./spare-cpu.js";
import { findStalls } from "./stalled-turns.js";
import { tail } from "./tail.js";
import { tenants } from "./tenants.js";

/** Those that read the window come before those that add calls after it. */
const gauges = [cpuTime, memory, tenants, coldStarts, tail, lengths];

export const metricsOfGauges = (workload: Workload): Metric[] =>
  gauges.flatMap((gauge) => gauge.metricsOf(workload));

/** Each brings its hook. */
export interface Equipment extends Watch {
  cpus?: CpuPair;
  browsers?: KeptBrowsers;
  sampler?: Sampler;
}

/** They are told in this order. */
export function hooksFor(stage: Stage, equipment: Equipment): Hook[] {
  const { turnstile, cpus, browsers, findsStalls, sampler, probe } = equipment;
  const { workload } = stage.attempt.block;
  // They would count the sampler's own memory and CPU time.
  const used = sampler ? [] : gauges.filter((gauge) => gauge.metricsOf(workload).length > 0);
  return [
    turnstile?.hookFor(stage),
    cpus && useSpareCpu(stage, cpus),
    browsers?.hookFor(stage),
    probe && readCore(stage.attempt, probe, turnstile),
    findsStalls && findStalls(stage, browsers !== undefined),
    sampler && sample(stage, sampler),
    ...used.map((gauge) => gauge.hookFor(stage, probe)),
  ].filter((hook) => typeof hook === "object");
}
