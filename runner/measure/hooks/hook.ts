// What a hook sees of a test in lockstep, and when.

import type { z } from "zod";
import type { Request, Worker } from "../../engines/worker.js";
import type { Metric } from "../../study/plan.js";
import type { Workload } from "../../workloads/workload.js";
import type { Attempt } from "../attempt.js";
import type { CoreProbe } from "../core-probe.js";
import type { EntryOf } from "../entries.js";

export type Turns = Omit<EntryOf<"turns">, "block" | "test" | "arm">;

/** The processes of one test. A hook may change how they start, and how many act at once. */
export interface Stage {
  attempt: Attempt;
  /** By arm. */
  workers: Map<string, Worker>;
  /** It starts one that is lacking. */
  workerOf(arm: string): Worker;
  /** The launcher's, for a process that starts now. */
  options: string[];
  width: number;
}

export interface Round {
  subtest: string;
  isTimed: boolean;
}

type Done = Promise<void> | void;

/** In the order in which a subtest meets them. A step is a set-up or a tear-down. */
export interface Hook {
  beforeStep?(): Done;
  afterSetUp?(): Done;
  /** The warm-up is over. */
  beforeWindow?(): Done;
  beforeRound?(round: Round): Done;
  beforeTurn?(arm: string, round: Round): Done;
  afterTurn?(arm: string): Done;
  afterRound?(round: Round, times: Map<string, number>): Done;
  /** By arm. It may add to them. */
  afterWindow?(turns: Map<string, Turns>): Done;
  /** Each arm's answer, unchecked. */
  afterTearDown?(answers: Map<string, unknown>): Done;
  /** These three come once, after the last subtest. The last comes after an error too. */
  beforeExit?(): Done;
  afterExit?(): Done;
  close?(): Done;
}

/** A hook that takes samples. It is used for the workloads of which it has any metric. */
export interface Gauge {
  metricsOf(workload: Workload): Metric[];
  hookFor(stage: Stage, probe?: CoreProbe): Hook;
}

/** Asks the arms one after another, in a new random order. */
export const askEach = <T>(
  stage: Stage,
  request: Request,
  answer: z.ZodType<T>,
): Promise<Map<string, T>> => stage.attempt.each((arm) => stage.workerOf(arm).ask(request, answer));

export async function tell(hooks: Hook[], event: (hook: Hook) => Done): Promise<void> {
  for (const hook of hooks) await event(hook);
}
