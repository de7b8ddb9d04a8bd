import { sum } from "d3-array";
import pMap from "p-map";
import { z } from "zod";
import { type Test, hasCountedWindows } from "../workloads/workload.js";
import { commandLine } from "../system/programs.js";
import { fieldOf } from "../system/files.js";
import { shuffled } from "../system/random.js";
import { Fault, runToEnd } from "../system/child.js";
import { now } from "./core-probe.js";
import { Crew } from "./arm-processes.js";
import { type Block, Heat, commandOf, recordFault } from "./running-arms.js";
import { Ledger, type Stall } from "./stalls.js";
import { type Round, type Turns, takeTurns } from "./turns.js";
import type { Request, Worker } from "../engines/worker.js";

const acknowledgement = z.object({});
const turnAnswer = z.object({ ms: z.number().nonnegative() });

/** After that, the stalls are the machine's habit, and the report warns of them. */
const mostAttempts = 3;

interface TimedPart extends Turns {
  /** The probe's readings in each arm's turns. */
  widths: Map<string, number[][]>;
  stalls: Stall[];
}

type Timing = (block: Block, test: Test, heat: Heat) => Promise<Map<string, TimedPart>>;

/** One round, which adds the probe's readings in each turn to `widths`, if that is given. */
async function probed(
  { probe, turnstile }: Block,
  heat: Heat,
  turn: (arm: string) => Promise<number>,
  widths?: TimedPart["widths"],
  concurrency = 1,
): Promise<Map<string, number>> {
  const turns = await heat.each(async (arm) => {
    return { start: now(), ms: await turn(arm), end: now() };
  }, concurrency);
  await probe?.update();
  for (const [arm, { start, end }] of probe && widths ? turns : []) {
    const own = probe?.widthsBetween(start, end) ?? [];
    widths?.set(arm, [...(widths.get(arm) ?? []), own]);
    turnstile?.credit(heat.test, own);
  }
  return new Map(Array.from(turns, ([arm, { ms }]) => [arm, ms]));
}

/** One process for each arm, which stays for all of the test's turns. */
const inLockstep: Timing = async (block, test, heat) => {
  const crew = new Crew((arm) => commandOf(block, arm, [test]), block.limits, block.cpus);
  const untimed = async (act: (worker: Worker) => Promise<unknown>): Promise<void> => {
    await block.turnstile?.pass(test.name, false);
    await crew.spread();
    await heat.each((arm) => act(crew.workerOf(arm)), crew.width);
  };
  const parts = new Map<string, TimedPart>();
  try {
    for (const [name, work] of Object.entries(test.parts)) {
      const widths: TimedPart["widths"] = new Map();
      let ledger: Ledger | undefined;
      const round: Round = async (iterations, isTimed) => {
        if (isTimed) await crew.gather();
        await block.turnstile?.pass(test.name, isTimed);
        if (isTimed && block.findsStalls) ledger ??= new Ledger(crew.threadsByArm());
        const request: Request = { name, action: "turn", iterations };
        const turn = async (arm: string): Promise<number> =>
          (await crew.workerOf(arm).ask(request, turnAnswer)).ms;
        const times = await probed(block, heat, turn, isTimed ? widths : undefined, crew.width);
        ledger?.add(times);
        return times;
      };
      await untimed((worker) => worker.ask({ name, action: "setUp" }, acknowledgement));
      const turns = await takeTurns(round, work, 1 + heat.random() / 2, block.workload.turnMs);
      parts.set(name, { ...turns, widths, stalls: ledger?.stalls() ?? [] });
      await untimed((worker) => worker.ask({ name, action: "tearDown" }, acknowledgement));
    }
    await heat.each((arm) => crew.workerOf(arm).finish(), crew.width);
  } finally {
    crew.dismiss();
  }
  return parts;
};

/** Each iteration is a process, from its start to its exit, as the launcher times it. */
const asWholeProcesses: Timing = async (block, test, heat) => {
  const turnOf = (iterations: number) => async (arm: string) => {
    let ms = 0;
    for (let i = 0; i < iterations; i++) {
      const { report } = await runToEnd(commandOf(block, arm, [test]), block.limits);
      ms += Number(fieldOf(report, "Milliseconds"));
    }
    return ms;
  };
  const parts = new Map<string, TimedPart>();
  for (const [name, work] of Object.entries(test.parts)) {
    const widths: TimedPart["widths"] = new Map();
    const round: Round = (iterations, isTimed) =>
      probed(block, heat, turnOf(iterations), isTimed ? widths : undefined);
    parts.set(name, { ...(await takeTurns(round, work, 1)), widths, stalls: [] });
  }
  return parts;
};

/** Times are recorded once the test's own checks have passed, and only for arms that passed. */
function recordTurns(block: Block, timed: Test, arm: string, parts: Map<string, TimedPart>): void {
  const place = { block: block.number, test: timed.name, arm };
  for (const [part, { warmup, iterations, ms: byArm, widths }] of parts) {
    const ms = (byArm.get(arm) ?? []).map((time) => Number(time.toFixed(3)));
    if (sum(ms) > 0) {
      const turns = { part, warmup, iterations, ms, widths: widths.get(arm) };
      block.record({ type: "turns", ...place, ...turns });
    } else {
      const command = commandLine(commandOf(block, arm, [timed]));
      recordFault(block, timed.name, arm, new Fault("bad-output", "it took no time", command));
    }
  }
}

async function runTest(block: Block, test: Test, timing: Timing): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const heat = new Heat(block, test.name);
    const parts = await timing(block, test, heat);
    const stalls = [...parts.values()].flatMap((part) => part.stalls);
    const isRepeated = stalls.length > 0 && attempt < mostAttempts;
    for (const stall of stalls) {
      block.record({ type: "stall", block: block.number, test: test.name, ...stall, isRepeated });
    }
    if (isRepeated) continue;
    for (const arm of heat.arms) recordTurns(block, test, arm, parts);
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
