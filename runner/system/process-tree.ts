// What /proc says of a process and all that it started.

import { readdirSync, readlinkSync } from "node:fs";
import { freemem } from "node:os";
import { group, sum } from "d3-array";
import { parseCpuList } from "./cpus.js";
import { fieldOf, readIfPossible } from "./files.js";

const msPerTick = 10;

/** The fields of /proc/PID/stat from the state on. The name before them may hold anything. */
function statOf(pid: number | string): string[] {
  const stat = readIfPossible(`/proc/${pid}/stat`) ?? "";
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function numbersIn(folder: string): number[] {
  try {
    return readdirSync(folder).map(Number).filter(Number.isInteger);
  } catch {
    return [];
  }
}

export const threadsOf = (pid: number): number[] => numbersIn(`/proc/${pid}/task`);

/** It does not in a PID namespace that has kept its parent's /proc. */
export const procHasOurPids = (): boolean => readlinkSync("/proc/self") === String(process.pid);

/** The CPUs that a thread may run on, or none if it has ended. */
export const cpusOf = (thread: number): number[] =>
  parseCpuList(fieldOf(readIfPossible(`/proc/${thread}/status`), "Cpus_allowed_list"));

/** The roots come first. */
export function treeOf(...roots: number[]): number[] {
  const children = group(numbersIn("/proc"), (pid) => Number(statOf(pid)[1]));
  const tree = [...roots];
  for (const pid of tree) tree.push(...(children.get(pid) ?? []));
  return tree;
}

/** Those that run this binary, of the processes that we may look at. */
export function processesOf(binary: string): number[] {
  return numbersIn("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/exe`) === binary;
    } catch {
      return false;
    }
  });
}

export const isAlive = (pid: number): boolean => !["", "Z", "X"].includes(statOf(pid)[0] ?? "");

/**
 * Its CPU time and that of the children that it has reaped, in milliseconds. The kernel rounds
 * those down to ticks, which over many processes adds up. It gives living threads' times exactly.
 */
export function cpuTimeOf(pid: number): number {
  const ticks = statOf(pid).slice(11, 15).map(Number);
  const living = sum(threadsOf(pid), (thread) =>
    Number.parseInt(readIfPossible(`/proc/${pid}/task/${thread}/schedstat`) ?? "0"),
  );
  return (
    Math.max(living / 1e6, sum(ticks.slice(0, 2)) * msPerTick) + sum(ticks.slice(2)) * msPerTick
  );
}

/** The time that a process's first thread has spent in the kernel, in milliseconds. */
export const kernelTimeOf = (pid: number): number =>
  Number(statOf(`${pid}/task/${pid}`)[12]) * msPerTick;

/** In bytes, within any limit of a container's. */
export const availableMemory = (): number =>
  Math.min(freemem(), process.constrainedMemory() || Infinity);

export type MemoryField = "Pss" | "Pss_Anon" | "Pss_Shmem" | "Anonymous";

/** A size in /proc/PID/smaps_rollup, in MiB, or NaN if the kernel will not tell. */
export function memoryOf(pid: number, field: MemoryField): number {
  const rollup = readIfPossible(`/proc/${pid}/smaps_rollup`);
  return Number.parseInt(fieldOf(rollup, field) ?? "") / 1024;
}
