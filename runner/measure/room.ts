// Refuses more tenants than memory allows, from a trial of a few.

import { groups, sum } from "d3-array";
import { processEach } from "../engines/tenants/dispatcher.js";
import { acknowledgement, turnAnswer, withWorker } from "../engines/worker.js";
import type { Work } from "../study/plan.js";
import { BadInput, Failure } from "../system/errors.js";
import { Fault } from "../system/fault.js";
import { availableMemory } from "../system/process-tree.js";
import type { Test } from "../workloads/workload.js";
import { ownMemoryUnder } from "./accounts.js";
import { fillingMs } from "./hooks/tenants.js";
import { type Job, invocationsOf } from "./job.js";
import { warmUp } from "./turns.js";

type Subject = Pick<Job, "engine" | "arms" | "workload" | "limits">;

const tried = 4;
/** Heaps grow by fits, and the runner needs some too. */
const margin = 1.25;

/** In MiB. Each of the few is given as much work as one of `count` would have. */
function memoryOfTenant(
  argv: string[],
  test: Test,
  count: number,
  { limits }: Subject,
): Promise<number> {
  const [name, work] = Object.entries(test.subtests)[0] as [string, Work];
  const allMs = fillingMs(count) + ("warmupMs" in work ? 2 * (work.warmupMs + work.windowMs) : 0);
  return withWorker(argv, limits, async (worker) => {
    await worker.ask({ name, action: "open" }, acknowledgement);
    const before = ownMemoryUnder(worker);
    for (let n = 0; n < tried; n++) await worker.ask({ name, action: "setUp" }, acknowledgement);
    const round = async (iterations: number): Promise<Map<string, number>> =>
      new Map([["", (await worker.ask({ name, action: "turn", iterations }, turnAnswer)).ms]]);
    await warmUp(round, { warmupMs: (allMs * tried) / count, windowMs: 0 }, 1, 10);
    const added = ownMemoryUnder(worker) - before;
    for (let tenant = 0; tenant < tried; tenant++)
      await worker.ask({ name, action: "tearDown", tenant, isCold: true }, acknowledgement);
    return added / tried;
  });
}

const inGiB = (mib: number): string => `${Number((mib / 1024).toPrecision(3))} GiB`;

export async function requireRoom(subject: Subject): Promise<void> {
  const available = availableMemory() / 2 ** 20;
  const { workload, engine, arms } = subject;
  const { count = 0 } = workload.settings?.tenants ?? {};
  if (count <= tried) return;
  const refuse = (needed: number, limit: number, lack: string): void => {
    if (!(needed > limit)) return;
    const most = Math.floor((count * limit) / needed);
    throw new BadInput(
      `${count} tenants would need about ${inGiB(needed)}${lack}. Give --tenants ${most} or fewer.`,
    );
  };
  const invocations = await invocationsOf(subject, null);
  const models = groups(arms, ({ launcher }) => launcher.includes(processEach));
  for (const test of workload.tests) {
    const needs = [];
    for (const [isApart, own] of models) {
      const { argv = [] } = invocations.get(own[0]?.name ?? "") ?? {};
      const command = [...argv, ...workload.argumentsFor([test])];
      const each = await memoryOfTenant(command, test, count, subject).catch((error: unknown) => {
        throw error instanceof Fault ? new Failure(`a tenant ${error.describe()}`) : error;
      });
      needs.push({ isApart, arms: own.length, mib: margin * each * count });
    }
    const inAll = sum(needs, (need) => need.arms * need.mib);
    refuse(inAll, available, ` in ${arms.length} arms, and ${inGiB(available)} is free`);
    const { sharedHeapMiB = Infinity } = engine.traits.tenants ?? {};
    const shared = needs.find(({ isApart }) => !isApart)?.mib ?? 0;
    refuse(shared, sharedHeapMiB, `, and one ${engine.name} has ${inGiB(sharedHeapMiB)} for all`);
  }
}
