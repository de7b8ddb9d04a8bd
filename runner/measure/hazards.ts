// What would spoil a measurement on this host.

import { dirname, join } from "node:path";
import { fieldOf, readIfPossible } from "../support/files.js";
import { cpuFolder, parseCpuList } from "./cpus.js";

export interface Hazard {
  name: string;
  finding: string;
  advice: string;
}

interface Place {
  /** The CPU that a study would pin, among those that it may use. */
  cpu: number;
  allowed: number[];
  read: (path: string) => string | null;
}

type Check = (place: Place) => Omit<Hazard, "name"> | undefined;

/** The least share of a CPU that this process's control groups, of either version, allow. */
function quotaOf({ read }: Place): number {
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

const checks: Record<string, Check> = {
  load({ read }) {
    const field = (n: number): number => Number(read("/proc/loadavg")?.split(/[ /]/)[n] ?? 0);
    const load = field(0);
    const cpus = parseCpuList(read(join(cpuFolder, "online"))).length;
    if (load < cpus / 2) return undefined;
    // The average outlasts our own build or proofs, so something besides us must keep running.
    for (let look = 0; look < 10; look++) {
      if (field(3) < 2) return undefined;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    }
    return {
      finding: `the load was ${load} on ${cpus} CPUs over the last minute`,
      advice: "Stop other work: it widens the intervals, and changes some costs.",
    };
  },

  governor({ cpu, read }) {
    const governor = read(join(cpuFolder, `cpu${cpu}`, "cpufreq", "scaling_governor"));
    if (governor === null || governor === "performance") return undefined;
    return {
      finding: `CPU ${cpu} has the governor ${governor}, so its speed varies`,
      advice: "Run `cpupower frequency-set -g performance` as root.",
    };
  },

  "smt-sibling"({ cpu, read }) {
    const list = read(join(cpuFolder, `cpu${cpu}`, "topology", "thread_siblings_list"));
    const siblings = parseCpuList(list).filter((each) => each !== cpu);
    if (siblings.length === 0) return undefined;
    return {
      finding: `CPU ${cpu} shares its core with CPU ${siblings.join(", ")}`,
      advice: `Keep the sibling idle, or write "off" to ${cpuFolder}/smt/control.`,
    };
  },

  "mixed-cores"({ cpu, allowed, read }) {
    const efficient = parseCpuList(read("/sys/devices/cpu_atom/cpus"));
    const kindOf = (each: number): string =>
      efficient.includes(each)
        ? "an efficiency core"
        : `a core of capacity ${read(join(cpuFolder, `cpu${each}`, "cpu_capacity")) ?? 1024}`;
    if (new Set(allowed.map(kindOf)).size < 2) return undefined;
    return {
      finding: `the cores are of several types, and CPU ${cpu} is ${kindOf(cpu)}`,
      advice: "Choose one type with `taskset -c LIST spectax ...`.",
    };
  },

  "cpu-quota"(place) {
    const quota = quotaOf(place);
    if (quota >= place.allowed.length) return undefined;
    return {
      finding: `a quota of ${quota} CPUs can pause the processes in mid-turn`,
      advice: "Limit the container by a set of CPUs (--cpuset-cpus) in place of a quota.",
    };
  },

  "forced-ssbd"({ read }) {
    const status = fieldOf(read("/proc/self/status"), "Speculation_Store_Bypass") ?? "";
    if (!status.endsWith(" mitigated")) return undefined;
    return {
      finding: `SSBD is on for this process (${status}), and so in arms that do not turn it off`,
      advice: "Boot with spec_store_bypass_disable=prctl, and start outside any seccomp filter.",
    };
  },
};

export const hazardNames = Object.keys(checks);

export function findHazards(cpu: number, allowed: number[], read = readIfPossible): Hazard[] {
  return Object.entries(checks).flatMap(([name, check]) => {
    const found = check({ cpu, allowed, read });
    return found ? { name, ...found } : [];
  });
}

export const debugBuild: Hazard = {
  name: "debug-build",
  finding: "the engine has debug checks, whose time hides a mitigation's",
  advice: "Build it with is_debug=false and dcheck_always_on=false.",
};

export const describeHazard = ({ name, finding, advice }: Hazard): string =>
  `${name}: ${finding}. ${advice}`;
