// Finds the turns in which a process was kept off its CPU, from the kernel's accounting. A long
// collection is time on the CPU, and so is never taken for one.

import { groups, median, sum } from "d3-array";
import { readIfPossible } from "../system/files.js";
import type { EntryOf } from "./entries.js";

export type Stall = Pick<EntryOf<"stall">, "arm" | "cause" | "ms">;

/** The accounts of a running thread can lag by a tick of 10 ms. */
const shortestMs = 20;
/** Of the arm's window. */
const leastShare = 0.02;

/** Milliseconds on a CPU, and waiting for one. */
interface Account {
  ran: number;
  waited: number;
}

function accountOf(threads: number[]): Account {
  const stats = threads.map((thread) => readIfPossible(`/proc/${thread}/schedstat`)?.split(" "));
  const field = (n: number): number => sum(stats, (fields) => Number(fields?.[n])) / 1e6;
  return { ran: field(0), waited: field(1) };
}

/** The timed turns of one subtest. */
export class Ledger {
  private readonly accounts: Map<string, Account>;
  private readonly turns: (Account & { arm: string; ms: number })[] = [];

  constructor(private readonly threads: Map<string, number[]>) {
    this.accounts = new Map(Array.from(threads, ([arm, own]) => [arm, accountOf(own)]));
  }

  add(times: Map<string, number>): void {
    for (const [arm, ms] of times) {
      const [before, after] = [this.accounts.get(arm), accountOf(this.threads.get(arm) ?? [])];
      this.accounts.set(arm, after);
      // A kernel that keeps no such accounts gives zeros.
      if (!before?.ran) continue;
      const [ran, waited] = [after.ran - before.ran, after.waited - before.waited];
      this.turns.push({ arm, ms, ran, waited });
    }
  }

  /** Time off the CPU that most turns have is the workload's own, as in a wait for a timer. */
  stalls(): Stall[] {
    const usualShare = Math.max(median(this.turns, ({ ms, ran }) => 1 - ran / ms) ?? 0, 0);
    const usualMs = (median(this.turns, ({ ms }) => ms) ?? 0) * usualShare;
    return groups(this.turns, ({ arm }) => arm).flatMap(([arm, own]) => {
      const least = Math.max(shortestMs, leastShare * sum(own, ({ ms }) => ms));
      return own.flatMap(({ ms, ran, waited }): Stall[] => {
        const lost = ms - ran - 2 * Math.max(usualMs, ran * usualShare);
        const cause = waited > (ms - ran) / 2 ? "descheduled" : "stopped";
        return lost > least ? [{ arm, cause, ms: Math.round(ms - ran) }] : [];
      });
    });
  }
}
