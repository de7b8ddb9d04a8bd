// What would spoil a measurement on this host.

import { join } from "node:path";
import { fieldOf, readIfPossible } from "../support/files.js";
import { type Place, cpuFolder, kindOf, parseCpuList, quotaOf, siblingsOf } from "./cpus.js";

export interface Hazard {
  name: string;
  finding: string;
  advice: string;
}

type Check = (place: Place) => Omit<Hazard, "name"> | undefined;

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

  "smt-sibling"(place) {
    const siblings = siblingsOf(place);
    if (siblings.length === 0) return undefined;
    return {
      finding: `CPU ${place.cpu} shares its core with CPU ${siblings.join(", ")}`,
      advice: `Keep the sibling idle, or write "off" to ${cpuFolder}/smt/control.`,
    };
  },

  "mixed-cores"(place) {
    const { cpu, allowed } = place;
    if (new Set(allowed.map((each) => kindOf(each, place))).size < 2) return undefined;
    return {
      finding: `the cores are of several types, and CPU ${cpu} is ${kindOf(cpu, place)}`,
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
