import pMap from "p-map";
import { Fault } from "../system/fault.js";
import { type Random, shuffled } from "../system/random.js";
import { type Block, recordFault } from "./block.js";

/** The arms that run one test in one block. An arm that fails is recorded and drops out. */
export class RunningArms {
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
