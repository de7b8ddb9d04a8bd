// What the kernel says of the CPUs.

import { dirname, join } from "node:path";
import { range, sort } from "d3-array";
import { Failure } from "./errors.js";
import { fieldOf, readIfPossible } from "./files.js";
import type { HostFacts } from "./host-facts.js";
import { memoise } from "./memoise.js";

export const cpuFolder = "/sys/devices/system/cpu";

export interface Place {
  /** The CPU that a study would pin, among those that it may use. */
  cpu: number;
  allowed: number[];
  read: (path: string) => string | null;
}

/** Reads a list such as "0-3,8". */
export function parseCpuList(list: string | null): number[] {
  return [...(list ?? "").matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    range(Number(first), Number(last) + 1),
  );
}

const capacityOf = (cpu: number, read: Place["read"]): number =>
  Number(read(join(cpuFolder, `cpu${cpu}`, "cpu_capacity")) ?? 1024);

/** Intel's hybrids list their efficiency cores. Others give each core's capacity. */
export function hybridKindOf(cpu: number, read = readIfPossible): HostFacts["cpu"]["kind"] {
  const atoms = parseCpuList(read("/sys/devices/cpu_atom/cpus"));
  if (atoms.length > 0) return atoms.includes(cpu) ? "efficiency" : "performance";
  const online = parseCpuList(read(join(cpuFolder, "online")));
  const capacities = online.map((each) => capacityOf(each, read));
  // Favoured cores of one design differ by a few percent.
  const isLesser = (capacity: number): boolean => capacity < 0.85 * Math.max(...capacities);
  if (!capacities.some(isLesser)) return undefined;
  return isLesser(capacityOf(cpu, read)) ? "efficiency" : "performance";
}

/** The CPUs that this process may use, the best to pin first. Interrupts tend to go to CPU 0. */
export function allowedCpus(read = readIfPossible): [number, ...number[]] {
  const readOnce = memoise(read);
  const [best, ...rest] = sort(
    parseCpuList(fieldOf(read("/proc/self/status"), "Cpus_allowed_list")).reverse(),
    (cpu) => hybridKindOf(cpu, readOnce) === "efficiency",
  );
  if (best === undefined)
    throw new Failure("/proc/self/status does not say which CPUs may be used");
  return [best, ...rest];
}

/** Those of the best one's kind, since a host's figures are all of one kind of core. */
export function cpusToPin(read = readIfPossible): number[] {
  const [allowed, readOnce] = [allowedCpus(read), memoise(read)];
  return allowed.filter(
    (cpu) => hybridKindOf(cpu, readOnce) === hybridKindOf(allowed[0], readOnce),
  );
}

/** The least share of a CPU that this process's control groups, of either version, allow. */
export function quotaOf({ read }: Place): number {
  const quotas = [Infinity];
  for (const line of read("/proc/self/cgroup")?.split("\n") ?? []) {
    const [, controllers = "", path = "/"] = /^\d+:([^:]*):(.*)/.exec(line) ?? [];
    for (let group = path, last = ""; group !== last; [last, group] = [group, dirname(group)]) {
      const file = (name: string): string | null =>
        read(join("/sys/fs/cgroup", controllers, group, name));
      const [quota, period] = file("cpu.max")?.split(" ") ?? [
        file("cpu.cfs_quota_us"),
        file("cpu.cfs_period_us"),
      ];
      if (Number(quota) > 0) quotas.push(Number(quota) / Number(period));
    }
  }
  return Math.min(...quotas);
}

export function kindOf(cpu: number, { read }: Place): string {
  return parseCpuList(read("/sys/devices/cpu_atom/cpus")).includes(cpu)
    ? "an efficiency core"
    : `a core of capacity ${capacityOf(cpu, read)}`;
}

/** The other CPUs of its core. */
export function siblingsOf({ cpu, read }: Omit<Place, "allowed">): number[] {
  const list = read(join(cpuFolder, `cpu${cpu}`, "topology", "thread_siblings_list"));
  return parseCpuList(list).filter((each) => each !== cpu);
}

/** Another core, on which an arm can warm up and be left as the pinned CPU would have left it. */
export function findSpareCpu(cpu: number, allowed: number[], read = readIfPossible): number | null {
  const place = { cpu, allowed, read };
  // A quota that the warm-up overspends would be paid back in a timed turn.
  if (quotaOf(place) < 2) return null;
  const nodes = "/sys/devices/system/node";
  const neighbourhoods = [
    join(cpuFolder, `cpu${cpu}`, "cache", "index3", "shared_cpu_list"),
    // Memory stays on the node that first touched it.
    ...parseCpuList(read(join(nodes, "online"))).map((n) => join(nodes, `node${n}`, "cpulist")),
  ]
    .map((path) => parseCpuList(read(path)))
    .filter((cpus) => cpus.includes(cpu));
  const ownCore = [cpu, ...siblingsOf(place)];
  const suits = (other: number): boolean =>
    !ownCore.includes(other) &&
    neighbourhoods.every((cpus) => cpus.includes(other)) &&
    kindOf(other, place) === kindOf(cpu, place);
  return allowed.find(suits) ?? null;
}
