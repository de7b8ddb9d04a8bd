// The schedule of lockstep pairing, apart from the processes that follow it.

import { least, mean, sum } from "d3-array";
import type { Work } from "../study/plan.js";

/** Shorter turns understate costs: each begins with cold caches and predictors. */
const usualTurnMs = 10;

/** Has every arm do `iterations`, in random order. Returns the times of the arms that remain. */
export type Round = (iterations: number, isTimed: boolean) => Promise<Map<string, number>>;

export interface Turns {
  warmup: number;
  iterations: number[];
  ms: Map<string, number[]>;
}

/** Milliseconds an iteration. The fastest arm decides a turn's length, and the mean a window's. */
interface Pace {
  fastest: number;
  mean: number;
}

/** Warms up with turns of growing length. Returns the iterations done, and the last pace. */
async function warmUp(
  round: Round,
  work: Work,
  stretch: number,
  turnMs: number,
): Promise<{ done: number; pace: Pace }> {
  let [done, elapsed, iterations, pace] = [0, 0, 1, { fastest: 0, mean: 0 }];
  const most = "total" in work ? work.total - 1 : Infinity;
  const goal = "warmup" in work ? Math.min(Math.ceil(work.warmup * stretch), most) : Infinity;
  const timeGoal = "warmupMs" in work ? work.warmupMs * stretch : Infinity;
  const paces: Pace[] = [];
  while (done < goal && elapsed < timeGoal) {
    iterations = Math.min(iterations, goal - done);
    const times = [...(await round(iterations, false)).values()];
    const ms = mean(times);
    if (ms === undefined) break;
    done += iterations;
    elapsed += ms;
    // An arm whose work was optimised away must not give the others endless turns.
    const fastest = Math.max(Math.min(...times), ms / 100);
    paces.push({ fastest: fastest / iterations, mean: ms / iterations });
    // The best of the last few, so that one pause does not make every timed turn short.
    pace = least(paces.slice(-3), (each) => each.mean) ?? pace;
    iterations = Math.min(iterations * 4, iterationsFor(turnMs, pace.fastest));
  }
  return { done, pace };
}

function iterationsFor(ms: number, msPerIteration: number): number {
  const fastestConceivable = 1e-7;
  return Math.ceil(ms / Math.max(msPerIteration, fastestConceivable));
}

function windowOf(work: Work, warmup: number, msPerIteration: number): number {
  if ("total" in work) return work.total - warmup;
  return "window" in work ? work.window : iterationsFor(work.windowMs, msPerIteration);
}

/**
 * Warms the arms up, then times them in turns of equal work. `stretch` lengthens the warm-up, and
 * should vary between blocks, so that the window does not always meet the same collections.
 */
export async function takeTurns(
  round: Round,
  work: Work,
  stretch: number,
  turnMs = usualTurnMs,
): Promise<Turns> {
  const { done: warmup, pace } = await warmUp(round, work, stretch, turnMs);
  const window = windowOf(work, warmup, pace.mean);
  const turnCount = Math.max(1, Math.floor(window / iterationsFor(turnMs, pace.fastest)));

  const turns: Turns = { warmup, iterations: [], ms: new Map() };
  for (let left = turnCount; left > 0; left--) {
    const iterations = Math.ceil((window - sum(turns.iterations)) / left);
    turns.iterations.push(iterations);
    for (const [arm, ms] of await round(iterations, true)) {
      turns.ms.set(arm, [...(turns.ms.get(arm) ?? []), ms]);
    }
  }
  return turns;
}
