import { sum } from "d3-array";
import pMap from "p-map";
import { z } from "zod";
import type { Request, Worker } from "../engines/worker.js";
import { runToEnd } from "../system/child.js";
import { Fault } from "../system/fault.js";
import { fieldOf } from "../system/files.js";
import { shuffled } from "../system/random.js";
import { commandLine } from "../system/text.js";
import { type Test, hasCountedWindows } from "../workloads/workload.js";
import { ArmProcesses } from "./arm-processes.js";
import { type Block, commandOf, recordFault } from "./block.js";
import { now } from "./core-probe.js";
import { RunningArms } from "./running-arms.js";
import { Ledger, type Stall } from "./stalls.js";
import { type Round, type Turns, takeTurns } from "./turns.js";

const acknowledgement = z.object({});
const turnAnswer = z.object({ ms: z.number().nonnegative() });

/** After that, the stalls are the machine's habit, and the report warns of them. */
const mostAttempts = 3;

interface TimedSubtest extends Turns {
  /** The probe's readings in each arm's turns. */
  widths: Map<string, number[][]>;
  stalls: Stall[];
}

type Timing = (
  block: Block,
  test: Test,
  running: RunningArms,
) => Promise<Map<string, TimedSubtest>>;

/** One round, which adds the probe's readings in each turn to `widths`, if that is given. */
async function probed(
  { probe, turnstile }: Block,
  running: RunningArms,
  turn: (arm: string) => Promise<number>,
  widths?: TimedSubtest["widths"],
  concurrency = 1,
): Promise<Map<string, number>> {
  const turns = await running.each(async (arm) => {
    return { start: now(), ms: await turn(arm), end: now() };
  }, concurrency);
  await probe?.update();
  for (const [arm, { start, end }] of probe && widths ? turns : []) {
    const own = probe?.widthsBetween(start, end) ?? [];
    widths?.set(arm, [...(widths.get(arm) ?? []), own]);
    turnstile?.credit(running.test, own);
  }
  return new Map(Array.from(turns, ([arm, { ms }]) => [arm, ms]));
}

/** One process for each arm, which stays for all of the test's turns. */
const inLockstep: Timing = async (block, test, running) => {
  const processes = new ArmProcesses(
    (arm) => commandOf(block, arm, [test]),
    block.limits,
    block.cpus,
  );
  const untimed = async (act: (worker: Worker) => Promise<unknown>): Promise<void> => {
    await block.turnstile?.pass(test.name, false);
    await processes.spread();
    await running.each((arm) => act(processes.workerOf(arm)), processes.width);
  };
  const subtests = new Map<string, TimedSubtest>();
  try {
    for (const [name, work] of Object.entries(test.subtests)) {
      const widths: TimedSubtest["widths"] = new Map();
      let ledger: Ledger | undefined;
      const round: Round = async (iterations, isTimed) => {
        if (isTimed) await processes.gather();
        await block.turnstile?.pass(test.name, isTimed);
        if (isTimed && block.findsStalls) ledger ??= new Ledger(processes.threadsByArm());
        const request: Request = { name, action: "turn", iterations };
        const turn = async (arm: string): Promise<number> =>
          (await processes.workerOf(arm).ask(request, turnAnswer)).ms;
        const times = await probed(
          block,
          running,
          turn,
          isTimed ? widths : undefined,
          processes.width,
        );
        ledger?.add(times);
        return times;
      };
      await untimed((worker) => worker.ask({ name, action: "setUp" }, acknowledgement));
      const turns = await takeTurns(round, work, 1 + running.random() / 2, block.workload.turnMs);
      subtests.set(name, { ...turns, widths, stalls: ledger?.stalls() ?? [] });
      await untimed((worker) => worker.ask({ name, action: "tearDown" }, acknowledgement));
    }
    await running.each((arm) => processes.workerOf(arm).finish(), processes.width);
  } finally {
    processes.dismiss();
  }
  return subtests;
};

/** Each iteration is a process, from its start to its exit, as the launcher times it. */
const asWholeProcesses: Timing = async (block, test, running) => {
  const turnOf = (iterations: number) => async (arm: string) => {
    let ms = 0;
    for (let i = 0; i < iterations; i++) {
      const { report } = await runToEnd(commandOf(block, arm, [test]), block.limits);
      ms += Number(fieldOf(report, "Milliseconds"));
    }
    return ms;
  };
  const subtests = new Map<string, TimedSubtest>();
  for (const [name, work] of Object.entries(test.subtests)) {
    const widths: TimedSubtest["widths"] = new Map();
    const round: Round = (iterations, isTimed) =>
      probed(block, running, turnOf(iterations), isTimed ? widths : undefined);
    subtests.set(name, { ...(await takeTurns(round, work, 1)), widths, stalls: [] });
  }
  return subtests;
};

/** Times are recorded once the test's own checks have passed, and only for arms that passed. */
function recordTurns(
  block: Block,
  timed: Test,
  arm: string,
  subtests: Map<string, TimedSubtest>,
): void {
  const place = { block: block.number, test: timed.name, arm };
  for (const [subtest, { warmup, iterations, ms: byArm, widths }] of subtests) {
    const ms = (byArm.get(arm) ?? []).map((time) => Number(time.toFixed(3)));
    if (sum(ms) > 0) {
      const turns = { part: subtest, warmup, iterations, ms, widths: widths.get(arm) };
      block.record({ type: "turns", ...place, ...turns });
    } else {
      const command = commandLine(commandOf(block, arm, [timed]));
      recordFault(block, timed.name, arm, new Fault("bad-output", "it took no time", command));
    }
  }
}

async function runTest(block: Block, test: Test, timing: Timing): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const running = new RunningArms(block, test.name);
    const subtests = await timing(block, test, running);
    const stalls = [...subtests.values()].flatMap((part) => part.stalls);
    const isRepeated = stalls.length > 0 && attempt < mostAttempts;
    for (const stall of stalls) {
      block.record({ type: "stall", block: block.number, test: test.name, ...stall, isRepeated });
    }
    if (isRepeated) continue;
    for (const arm of running.arms) recordTurns(block, test, arm, subtests);
    return block.advance(test.name, 1);
  }
}

function pairedBy(timing: Timing): (block: Block, tests: Test[]) => Promise<void> {
  return async (block, tests) => {
    const { turnstile, probe, workload } = block;
    // A second test has to be under way for the turnstile to have a choice.
    const concurrency = turnstile && probe?.knowsStates && hasCountedWindows(workload) ? 2 : 1;
    const run = async (test: Test): Promise<void> => {
      try {
        await runTest(block, test, timing);
      } catch (error) {
        turnstile?.close(error);
        throw error;
      } finally {
        turnstile?.leave(test.name);
      }
    };
    await pMap(shuffled(tests, block.random()), run, { concurrency });
  };
}

export const runLockstepBlock = pairedBy(inLockstep);
export const runWholeBlock = pairedBy(asWholeProcesses);
