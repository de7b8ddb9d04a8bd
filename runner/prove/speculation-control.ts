// Observers of Linux's per-thread speculation controls.

import { fieldOf, readIfPossible } from "../system/files.js";
import { threadsOf } from "../system/process-tree.js";
import type { Observation, Observer } from "./observer.js";
import { processOf, withProbe } from "./probes.js";

const storeBypassField = "Speculation_Store_Bypass";
const indirectBranchField = "SpeculationIndirectBranch";

/** What Linux says of a thread whose setting prctl can change. */
const switchable: Record<string, Observation["state"]> = {
  "thread mitigated": "on",
  "thread vulnerable": "off",
  // It is the speculation that is disabled.
  "conditional disabled": "on",
  "conditional enabled": "off",
};

const forced = "it is forced on for this process, as by a container's seccomp filter";
const obstacles: Record<string, string> = {
  "thread force mitigated": forced,
  "conditional force disabled": forced,
  "globally mitigated": "it is on for the whole system; boot with spec_store_bypass_disable=prctl",
  "always disabled": "it is on for the whole system; boot with spectre_v2_user=prctl",
  vulnerable: "the CPU or hypervisor offers no control, or the kernel's command line disables it",
  "not vulnerable": "this CPU does not need it",
};

export function statusOf(task: number | string, field: string): string {
  return fieldOf(readIfPossible(`/proc/${task}/status`), field) ?? "nothing";
}

export const speculationOf = (pid: number): string =>
  `store bypass "${statusOf(pid, storeBypassField)}" and ` +
  `indirect branch speculation "${statusOf(pid, indirectBranchField)}"`;

export const indirectBranchOf = (pid: number): Observation["state"] =>
  observeThreads([statusOf(pid, indirectBranchField)]).state;

export function obstacleIn(status: string): string | undefined {
  if (status in switchable) return undefined;
  return `the kernel reports "${status}": ${obstacles[status] ?? "it has no per-process control"}`;
}

/** The kernel takes the call whenever it can flush predictors, even if it will not set STIBP. */
export function obstacleToStibp(spectreV2: string | null): string | undefined {
  const mode = /STIBP: [\w-]+/.exec(spectreV2 ?? "")?.[0] ?? "no STIBP";
  if (mode === "STIBP: conditional") return undefined;
  return `the kernel reports "${mode}", so a process cannot switch STIBP`;
}

export function observeThreads(statuses: string[]): Observation {
  const distinct = [...new Set(statuses)];
  const state = (distinct.length === 1 && switchable[distinct[0] ?? ""]) || "unclear";
  const said = distinct.map((status) => `"${status}"`).join(" and ");
  return { state, evidence: `the kernel reports ${said} for ${statuses.length} thread(s)` };
}

export function statusOfThreads(argv: string[], field: string): Promise<string[]> {
  return withProbe(argv, ["ballast.js"], async (worker) => {
    const pid = await processOf(worker);
    return threadsOf(pid).map((thread) => statusOf(`${pid}/task/${thread}`, field));
  });
}

function controlIn(field: string, obstacleOfKernel?: Observer["obstacle"]): Observer {
  const observer: Observer = async (argv) => observeThreads(await statusOfThreads(argv, field));
  observer.obstacle = () => obstacleOfKernel?.() ?? obstacleIn(statusOf("self", field));
  observer.readReport = (report) => observeThreads([fieldOf(report, field) ?? "nothing"]);
  return observer;
}

export const storeBypass = controlIn(storeBypassField);

export const indirectBranch = controlIn(indirectBranchField, () =>
  obstacleToStibp(readIfPossible("/sys/devices/system/cpu/vulnerabilities/spectre_v2")),
);
