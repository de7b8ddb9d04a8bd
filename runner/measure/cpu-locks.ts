// Keeps runs off each other's CPUs, whichever users started them. A run that pins a CPU has its lock
// alone, and those that borrow it share the lock.

import { closeSync, existsSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../support/errors.js";
import { tryToLock, tryToShare } from "../support/lock.js";
import { say } from "../support/progress.js";
import { allowedCpus, cpuFolder } from "./cpus.js";

export interface Hold {
  release(): void;
}

async function hold(cpu: number, lock: typeof tryToLock): Promise<Hold | undefined> {
  const entry = join(cpuFolder, `cpu${cpu}`);
  const descriptor = existsSync(entry)
    ? openSync(entry, "r")
    : openSync(join(tmpdir(), `spectax-cpu${cpu}`), "a");
  let isHeld = false;
  try {
    isHeld = await lock(descriptor);
    return isHeld ? { release: () => closeSync(descriptor) } : undefined;
  } finally {
    if (!isHeld) closeSync(descriptor);
  }
}

/** Gives nothing if a spectax has pinned it. */
export const borrowCpu = (cpu: number): Promise<Hold | undefined> => hold(cpu, tryToShare);

/** Gives nothing if a spectax has pinned it. A borrower soon gives it back, and so is waited for. */
async function ownCpu(cpu: number, signal?: AbortSignal): Promise<Hold | undefined> {
  for (let tries = 0; ; tries++) {
    const own = await hold(cpu, tryToLock);
    if (own) return own;
    const borrowed = await borrowCpu(cpu);
    if (!borrowed) return undefined;
    borrowed.release();
    if (tries === 0) say(`Waiting for CPU ${cpu}, on which another spectax is warming up`);
    await sleep(100);
    signal?.throwIfAborted();
  }
}

/** Gives `work` a CPU that no other spectax has pinned or can borrow. */
export async function withOwnCpu<T>(
  work: (cpu: number) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (const cpu of allowedCpus()) {
    const own = await ownCpu(cpu, signal);
    try {
      if (own) return await work(cpu);
    } finally {
      own?.release();
    }
  }
  throw new Failure(
    "another spectax has pinned each CPU that this one may use. Wait for it to end.",
  );
}
