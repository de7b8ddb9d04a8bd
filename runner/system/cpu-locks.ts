// Keeps runs off each other's CPUs, whichever users started them. A run that pins a CPU has its lock
// alone, and those that borrow it share the lock.

import { closeSync, existsSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cpuFolder, cpusToPin, siblingsOf } from "./cpus.js";
import { Failure } from "./errors.js";
import { readIfPossible } from "./files.js";
import { tryToLock, tryToShare } from "./lock.js";
import { pause, say } from "./task.js";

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

/** Gives nothing if another spectax is using it. */
export const reserveCpu = (cpu: number): Promise<Hold | undefined> => hold(cpu, tryToLock);

/** Gives nothing if a spectax has pinned any CPU of the same core. */
export async function borrowCpu(cpu: number, read = readIfPossible): Promise<Hold | undefined> {
  const core = [cpu, ...siblingsOf({ cpu, read })];
  const holds = await Promise.all(core.map((each) => hold(each, tryToShare)));
  const release = (): void => holds.forEach((each) => each?.release());
  if (!holds.includes(undefined)) return { release };
  release();
  return undefined;
}

/** Gives `work` a CPU that no other spectax has pinned or can borrow. */
export async function withOwnCpu<T>(work: (cpu: number) => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    let borrowed;
    for (const cpu of cpusToPin()) {
      const own = await hold(cpu, tryToLock);
      try {
        if (own) return await work(cpu);
      } finally {
        own?.release();
      }
      const share = await hold(cpu, tryToShare);
      share?.release();
      if (share) borrowed = cpu;
    }
    if (borrowed === undefined) {
      throw new Failure(
        "another spectax has pinned each CPU that this one may use. Wait for it to end.",
      );
    }
    if (tries === 0) say(`Waiting for CPU ${borrowed}, on which another spectax is warming up`);
    await pause(100);
  }
}
