// Has V8's sampler watch each arm's timed turns. suites/sampler.js is the other side.

import { readFileSync, rmSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import { cumsum } from "d3-array";
import { type Worker, acknowledgement } from "../engines/worker.js";
import { inProject } from "../system/paths.js";
import { kernelTimeOf, treeOf } from "../system/process-tree.js";
import type { Workload } from "../workloads/workload.js";
import { now } from "./core-probe.js";
import type { Job } from "./job.js";

const flags = [
  // Without this, builtins have no names, and their callers get their time.
  "--no-prof-browser-mode",
  // Without this, optimised code says which inlined function it is in only at calls.
  "--detailed-line-info",
  "--cpu-profiler-sampling-interval=311",
];

/** The harness comes first among a workload's files, and the sampler's side follows it. */
export function withSampler(job: Job): Job {
  const { engine, workload, plan } = job;
  const inlines = engine.traits.sampler?.seesInlinedFunctions;
  const argumentsFor: Workload["argumentsFor"] = (tests) => [
    ...flags,
    ...(inlines ? [] : ["--no-turbo-inlining", "--no-maglev-inlining"]),
    ...workload.argumentsFor(tests).toSpliced(1, 0, inProject("suites", "sampler.js")),
  ];
  const notes = [...plan.notes, ...(inlines ? [] : [{ kind: "no-inlining" } as const])];
  return { ...job, workload: { ...workload, argumentsFor }, plan: { ...plan, notes } };
}

/** One arm's timed turns of one subtest. */
export interface SampledWindow {
  test: string;
  subtest: string;
  arm: string;
  ms: number;
  /** How much of that the kernel's accounts give to the kernel. */
  kernelMs: number;
  profile: Profiler.Profile;
}

interface Watched {
  pid: number;
  ms: number;
  /** As the first timed turn began. */
  start?: { microseconds: number; kernelMs: number };
}

/** V8's clock is the runner's, CLOCK_MONOTONIC, of which d8 gives only the low 32 bits. */
function since(microseconds: number, profile: Profiler.Profile): Profiler.Profile {
  const { startTime, samples = [], timeDeltas = [] } = profile;
  const times = cumsum(timeDeltas);
  const warmUp = (microseconds - startTime) >>> 0;
  const isTimed = (_: number, n: number): boolean => (times[n] ?? 0) >= warmUp;
  return { ...profile, samples: samples.filter(isTimed), timeDeltas: undefined };
}

function signal(worker: Worker, pid: number, name: "SIGSTOP" | "SIGCONT"): void {
  try {
    if (worker.isRunning) process.kill(pid, name);
  } catch {
    // It has just died, which the next request will find.
  }
}

export class Sampler {
  private readonly watched = new WeakMap<Worker, Watched>();

  /** `scratch` is a folder of its own. */
  constructor(
    private readonly scratch: string,
    private readonly take: (window: SampledWindow) => void,
  ) {}

  /** Between its turns an arm is stopped, or its sampler would interrupt the other arms. */
  async during(
    worker: Worker,
    name: string,
    isTimed: boolean,
    turn: () => Promise<number>,
  ): Promise<number> {
    const own = this.watched.get(worker) ?? (await this.watch(worker, name));
    if (isTimed) own.start ??= { microseconds: now() * 1000, kernelMs: kernelTimeOf(own.pid) };
    signal(worker, own.pid, "SIGCONT");
    const ms = await turn();
    signal(worker, own.pid, "SIGSTOP");
    if (isTimed) own.ms += ms;
    return ms;
  }

  async collect(
    worker: Worker,
    place: Pick<SampledWindow, "test" | "subtest" | "arm">,
  ): Promise<void> {
    const { pid, ms, start } = this.watched.get(worker) as Required<Watched>;
    this.watched.delete(worker);
    const kernelMs = Math.min(kernelTimeOf(pid) - start.kernelMs, ms);
    signal(worker, pid, "SIGCONT");
    const path = join(this.scratch, "samples.json");
    await worker.ask({ name: place.subtest, action: "saveSamples", path }, acknowledgement);
    const profile = JSON.parse(readFileSync(path, "utf8")) as Profiler.Profile;
    rmSync(path);
    this.take({ ...place, ms, kernelMs, profile: since(start.microseconds, profile) });
  }

  private async watch(worker: Worker, name: string): Promise<Watched> {
    await worker.ask({ name, action: "startSampling" }, acknowledgement);
    // The engine is its launcher's child.
    const [, pid = NaN] = treeOf(worker.pid ?? NaN);
    const own = { pid, ms: 0 };
    this.watched.set(worker, own);
    return own;
  }
}
