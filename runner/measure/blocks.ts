import type { Test, Workload } from "../workloads/workload.js";
import { type Entry, type RecordFile, entriesOf } from "../records/format.js";
import { describeStall } from "../report/warnings.js";
import type { Progress } from "../system/progress.js";
import { seededRandom } from "../system/random.js";
import type { Limits } from "../system/child.js";
import type { Block } from "./running-arms.js";
import { runLoadsBlock } from "./loads.js";
import { runOfficialBlock } from "./official.js";
import { runLockstepBlock, runWholeBlock } from "./paired.js";
import { runPrintedBlock } from "./printed.js";
import type { Watch } from "./watch.js";

const methods: Record<Workload["method"], (block: Block, tests: Test[]) => Promise<void>> = {
  lockstep: runLockstepBlock,
  whole: runWholeBlock,
  official: runOfficialBlock,
  printed: runPrintedBlock,
  loads: runLoadsBlock,
};

export interface Bench {
  workload: Workload;
  seed: number;
  commands: Map<string, string[]>;
  limits: Limits;
  cpus?: Block["cpus"];
  watch?: Watch;
  /** Throws if the sibling's load has ended, so that the block does not count. */
  checkSibling?: () => Promise<void>;
  /** This host's records of the plan. `record` adds to them. */
  history: RecordFile[];
  record(entry: Entry): void;
  progress: Pick<Progress, "advance" | "note">;
}

/** A failed arm of a test is not run again: no figure could come from its other blocks. */
function hasFailed(history: RecordFile[], test: string, arm: string): boolean {
  return entriesOf("failure", history).some((entry) => entry.test === test && entry.arm === arm);
}

/** The tests in which some arm can still be compared with the baseline. */
export function testsWorthRunning({ workload, commands, history }: Bench): Test[] {
  return workload.tests.filter(({ name }) => {
    const sound = [...commands.keys()].filter((arm) => !hasFailed(history, name, arm));
    return sound.includes("baseline") && sound.length > 1;
  });
}

export async function runBlock(bench: Bench, number: number): Promise<void> {
  const { workload, seed, commands, limits, cpus, history, progress } = bench;
  const block: Block = {
    ...bench.watch,
    number,
    workload,
    commands,
    limits,
    cpus,
    random: (...key) => seededRandom(seed, number, ...key),
    hasFailed: (test, arm) => hasFailed(history, test, arm),
    record(entry) {
      bench.record(entry);
      if (entry.type === "failure") progress.note(`${entry.test} failed in the ${entry.arm} arm`);
      if (entry.type === "stall") progress.note(describeStall(entry));
    },
    advance: (activity, tests) => progress.advance(tests, `block ${number}, ${activity}`),
  };
  const start = performance.now();
  await methods[workload.method](block, testsWorthRunning(bench));
  await bench.checkSibling?.();
  const seconds = Math.round(performance.now() - start) / 1000;
  bench.record({ type: "block-end", block: number, ended: new Date().toISOString(), seconds });
}
