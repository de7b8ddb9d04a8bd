import pMap from "p-map";
import type { Test, Workload } from "../workloads/workload.js";
import type { Entry } from "../records/format.js";
import { type Random, shuffled } from "../system/random.js";
import { Fault, type Limits } from "../system/child.js";
import type { CpuPair } from "./arm-processes.js";
import type { Watch } from "./watch.js";

/** What every way of timing needs for one block. */
export interface Block extends Watch {
  number: number;
  workload: Workload;
  /** Each arm's command, to which the workload adds. */
  commands: Map<string, string[]>;
  limits: Limits;
  /** Given where lockstep may borrow a spare CPU. */
  cpus?: CpuPair;
  random(...key: string[]): Random;
  hasFailed(test: string, arm: string): boolean;
  record(entry: Entry): void;
  /** Reports progress, in tests done by all arms. */
  advance(activity: string, tests: number): void;
}

export function commandOf({ commands, workload }: Block, arm: string, tests: Test[]): string[] {
  return [...(commands.get(arm) ?? []), ...workload.argumentsFor(tests)];
}

/** The arms that run one test in one block. An arm that fails is recorded and drops out. */
export class Heat {
  readonly arms: Set<string>;
  readonly random: Random;

  constructor(
    private readonly block: Block,
    readonly test: string,
  ) {
    this.arms = new Set([...block.commands.keys()].filter((arm) => !block.hasFailed(test, arm)));
    this.random = block.random(test);
  }

  /** Has the arms act in a new random order, `concurrency` at a time. */
  async each<T>(act: (arm: string) => Promise<T>, concurrency = 1): Promise<Map<string, T>> {
    const results = new Map<string, T>();
    const attempt = async (arm: string): Promise<void> => {
      try {
        results.set(arm, await act(arm));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        if (this.arms.delete(arm)) recordFault(this.block, this.test, arm, error);
      }
    };
    try {
      await pMap(shuffled([...this.arms], this.random), attempt, { concurrency });
    } catch (error) {
      // An arm that is still acting will now be killed, which is no fault of its own.
      this.arms.clear();
      throw error;
    }
    return results;
  }
}

export function recordFault(block: Block, test: string, arm: string, fault: Fault): void {
  const { kind, message, command } = fault;
  block.record({ type: "failure", block: block.number, test, arm, kind, message, command });
}
