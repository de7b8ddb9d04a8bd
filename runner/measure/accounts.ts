// The kernel's accounts of where a process's time went.

import { sum } from "d3-array";
import type { Child } from "../system/child.js";
import { fieldOf, readIfPossible } from "../system/files.js";
import { cpuTimeOf, memoryOf, procHasOurPids, treeOf } from "../system/process-tree.js";

/** Milliseconds on a CPU, and waiting for one. */
export interface Account {
  ran: number;
  waited: number;
}

/** The same, for a span of `ms`. */
export interface Span extends Account {
  ms: number;
}

export function accountOf(threads: number[]): Account {
  const stats = threads.map((thread) => readIfPossible(`/proc/${thread}/schedstat`)?.split(" "));
  const field = (n: number): number => sum(stats, (fields) => Number(fields?.[n])) / 1e6;
  return { ran: field(0), waited: field(1) };
}

export const between = (before: Account, after: Account): Account => ({
  ran: after.ran - before.ran,
  waited: after.waited - before.waited,
});

/** Of a process that has ended, from the launcher's report. */
export function spanIn(report: string): Span {
  const field = (name: string): number => Number(fieldOf(report, name) ?? NaN);
  return {
    ms: field("Milliseconds"),
    ran: field("CPU milliseconds"),
    waited: field("Queued milliseconds") || 0,
  };
}

export const peakResidentIn = (report: string): number | undefined =>
  1024 * Number(fieldOf(report, "Peak resident KiB")) || undefined;

export const totalOf = (spans: Span[]): Span => ({
  ms: sum(spans, ({ ms }) => ms),
  ran: sum(spans, ({ ran }) => ran),
  waited: sum(spans, ({ waited }) => waited),
});

/** The bytes of files, such as its own binary, that a launcher's program has resident. */
export function mappedUnder({ pid = NaN }: Pick<Child, "pid">): number | undefined {
  const status = readIfPossible(`/proc/${treeOf(pid)[1]}/status`);
  return 1024 * Number.parseInt(fieldOf(status, "RssFile") ?? "") || undefined;
}

/**
 * The MiB that a launcher's processes have to themselves, and their page tables. Pages of files are
 * shared, so a further process adds none. NaN if the kernel will not tell.
 */
export function ownMemoryUnder({ pid = NaN }: Pick<Child, "pid">): number {
  const tablesOf = (each: number): number =>
    Number.parseInt(fieldOf(readIfPossible(`/proc/${each}/status`), "VmPTE") ?? "") / 1024;
  const sizes = treeOf(pid).map((each) => memoryOf(each, "Anonymous") + tablesOf(each));
  return procHasOurPids() ? sizes.reduce((all, size) => all + size) : NaN;
}

/** Of all that a launcher keeps, the processes that have ended included. */
export function accountUnder({ pid = NaN }: Pick<Child, "pid">): Account {
  const kept = treeOf(pid).slice(1);
  return { ran: sum(kept, cpuTimeOf), waited: accountOf(kept).waited };
}
