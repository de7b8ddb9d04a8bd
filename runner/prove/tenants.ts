// Observes which processes a shell's tenants run in.

import {
  flushingOfKernel,
  inEachTenant,
  isAskedFor,
  startedSchema,
  withDispatcher,
} from "../engines/tenants/dispatcher.js";
import { harness, withWorker } from "../engines/worker.js";
import { inProject } from "../system/paths.js";
import { procHasOurPids } from "../system/process-tree.js";
import type { Observer } from "./observer.js";
import { indirectBranchOf } from "./speculation-control.js";

const count = 3;

export const tenantsApart: Observer = async (argv) => {
  const flushing = flushingOfKernel();
  const files = inEachTenant([harness, inProject("runner", "prove", "in-engine", "ballast.js")]);
  const command = [...(await withDispatcher(argv, flushing)), ...files];
  return withWorker(command, { patience: 30_000 }, async (worker) => {
    const pids = new Set<number>();
    for (let n = 0; n < count; n++)
      pids.add((await worker.ask({ name: "page", action: "setUp" }, startedSchema)).pid);
    const where = `${count} tenants answered from ${pids.size === 1 ? "one process" : `${pids.size} processes`}`;
    const state = pids.size === count ? "on" : pids.size === 1 ? "off" : "unclear";
    if (!isAskedFor(flushing) || !procHasOurPids()) return { state, evidence: where };
    const flushed = [...pids].filter((pid) => indirectBranchOf(pid) === "on").length;
    return {
      state: flushed === (state === "on" ? count : 0) ? state : "unclear",
      evidence: `${where}, and the kernel clears the branch predictors for ${flushed}`,
    };
  });
};
