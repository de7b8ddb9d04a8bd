// Times a test's first moments in many fresh processes, or in fresh tenants. The arms take turns.

import { mean } from "d3-array";
import { z } from "zod";
import { type Request, Worker, acknowledgement, turnAnswer } from "../../engines/worker.js";
import { type Work, metricsIn } from "../../study/plan.js";
import type { Workload } from "../../workloads/workload.js";
import { now } from "../core-probe.js";
import { warmUp } from "../turns.js";
import type { Gauge, Stage } from "./hook.js";

const units = {
  "start-up": "ms until it is set up",
  "first-call": "ms for the first call",
  "warm-up": "ms a call, while it warms up",
};
type Times = Record<keyof typeof units, Map<string, number>>;

/** The calls after the first that count as the warm-up take about this long. */
const warmUpMs = 100;
/** For each arm. It has at least one, whatever that takes. */
const starts = { most: 12, withinMs: 1000 };

/** A dispatcher times its tenant's start itself. */
const startAnswer = z.object({ ms: z.number(), tenant: z.int(), sleptMs: z.number() }).partial();

const hasCalls = ({ extras }: Workload): boolean => extras?.includes("start") === true;

/** Has the arms do that many calls, and gives their times. */
type Round = (iterations: number) => Promise<Map<string, number>>;

/** Starts the test afresh in each arm. `use` is given the times of that, and may then call it. */
async function withFresh<T>(
  stage: Stage,
  name: string,
  use: (startUp: Map<string, number>, round: Round) => Promise<T>,
): Promise<T> {
  const { attempt } = stage;
  const { workload, limits } = attempt.block;
  const own: Worker[] = [];
  const fresh = new Map<string, { worker: Worker; tenant?: number }>();
  const askEach = <A>(
    request: Omit<Request, "name">,
    answer: z.ZodType<A>,
  ): Promise<Map<string, A>> =>
    attempt.each((arm) => {
      const { worker, tenant } = fresh.get(arm) as { worker: Worker; tenant?: number };
      return worker.ask({ name, ...request, tenant, isCold: true }, answer);
    });
  try {
    const startUp = await attempt.each(async (arm) => {
      const isTenant = workload.settings?.tenants !== undefined;
      const worker = isTenant ? stage.workerOf(arm) : new Worker(attempt.commandOf(arm), limits);
      const start = now();
      if (!isTenant) own.push(worker);
      const {
        ms,
        tenant,
        sleptMs = 0,
      } = await worker.ask({ name, action: "setUp", isCold: true }, startAnswer);
      fresh.set(arm, { worker, tenant });
      return ms ?? now() - start - sleptMs;
    });
    const outcome = await use(startUp, async (iterations) => {
      const answers = await askEach({ action: "turn", iterations }, turnAnswer);
      return new Map(Array.from(answers, ([arm, { ms }]) => [arm, ms]));
    });
    await askEach({ action: "tearDown" }, acknowledgement);
    // One that was still ending would take the CPU from the next.
    await attempt.each(async (arm) =>
      own.find((each) => each === fresh.get(arm)?.worker)?.finish(),
    );
    return outcome;
  } finally {
    for (const worker of own) worker.kill();
  }
}

/** These processes are in no sample. They also bring the engine's files into memory. */
function callsInWarmUp(stage: Stage, name: string, work: Work): Promise<number> {
  return withFresh(stage, name, async (_, round) => {
    await round(1);
    if ("total" in work) return Math.min(work.warmup, work.total - 1);
    return (await warmUp(round, { warmupMs: warmUpMs, windowMs: 0 }, 1, warmUpMs / 10)).done;
  });
}

export const coldStarts: Gauge = {
  metricsOf(workload) {
    const all = metricsIn(units);
    return hasCalls(workload) ? all : workload.settings?.tenants ? all.slice(0, 1) : [];
  },

  hookFor: (stage) => ({
    async beforeExit() {
      const { attempt } = stage;
      // A later subtest may need what the first has left.
      const [name, work] = Object.entries(attempt.test.subtests)[0] as [string, Work];
      const isCalled = hasCalls(attempt.block.workload);
      const calls = isCalled ? await callsInWarmUp(stage, name, work) : 0;
      const none = new Map<string, number>();
      const all: Times[] = [];
      const end = now() + starts.withinMs * attempt.arms.size;
      do {
        const times = await withFresh(stage, name, async (startUp, round) => ({
          "start-up": startUp,
          "first-call": isCalled ? await round(1) : none,
          "warm-up": calls > 0 ? await round(calls) : none,
        }));
        all.push(times);
      } while (all.length < starts.most && now() < end);

      for (const arm of attempt.arms) {
        for (const metric of Object.keys(units) as (keyof Times)[]) {
          const logs = all.map((times) => Math.log(times[metric].get(arm) ?? NaN));
          const value = Math.exp(mean(logs) ?? NaN) / (metric === "warm-up" ? calls : 1);
          if (value > 0) attempt.hold(arm, { type: "sample", metric, value });
        }
      }
    },
  }),
};
