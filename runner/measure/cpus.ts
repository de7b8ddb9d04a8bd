import { closeSync, existsSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { range } from "d3-array";
import { Failure } from "../support/errors.js";
import { fieldOf, readIfPossible } from "../support/files.js";
import { tryToLock } from "../support/lock.js";

export const cpuFolder = "/sys/devices/system/cpu";

/** Reads a list such as "0-3,8". */
export function parseCpuList(list: string | null): number[] {
  return [...(list ?? "").matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    range(Number(first), Number(last) + 1),
  );
}

/** The CPUs that this process may use, the best to pin first. Interrupts tend to go to CPU 0. */
export function allowedCpus(): [number, ...number[]] {
  const status = readIfPossible("/proc/self/status");
  const [best, ...rest] = parseCpuList(fieldOf(status, "Cpus_allowed_list")).reverse();
  if (best === undefined)
    throw new Failure("/proc/self/status does not say which CPUs may be used");
  return [best, ...rest];
}

/** Gives `work` a CPU that no other spectax has pinned, whichever user runs it. */
export async function withOwnCpu<T>(work: (cpu: number) => Promise<T>): Promise<T> {
  for (const cpu of allowedCpus()) {
    const entry = join(cpuFolder, `cpu${cpu}`);
    const descriptor = existsSync(entry)
      ? openSync(entry, "r")
      : openSync(join(tmpdir(), `spectax-cpu${cpu}`), "a");
    try {
      if (await tryToLock(descriptor)) return await work(cpu);
    } finally {
      closeSync(descriptor);
    }
  }
  throw new Failure(
    "another spectax has pinned each CPU that this one may use. Wait for it to end.",
  );
}
