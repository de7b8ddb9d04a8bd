import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { printedLinesIn } from "../analyse/commands.js";
import { knownLevelOf } from "../analyse/core-levels.js";
import { type Result, analyse } from "../analyse/results.js";
import { engineFor } from "../engines/launch.js";
import { type Bench, runBlock, testsWorthRunning } from "../measure/bench.js";
import { type Job, cpuPairFor, invocationsOf, isPinned } from "../measure/job.js";
import { sensitivityOf } from "../measure/sensitivity.js";
import { withSibling } from "../measure/sibling.js";
import { type Watch, withWatch } from "../measure/watch.js";
import { readRecords, startRecording } from "../records/folder.js";
import {
  type Entry,
  type Host,
  type RecordFile,
  type Sitting,
  entriesOf,
  formatVersion,
} from "../records/format.js";
import { identitiesIn } from "../records/identity.js";
import {
  describePrinted,
  describeSensitivity,
  figureOf,
  nameOf,
  summaryOf,
  withCore,
} from "../report/phrases.js";
import { describeStall, describeWarning } from "../report/warnings.js";
import type { LocalArm } from "../study/arms.js";
import { differencesBetween, identityOf } from "../study/facts.js";
import { probeLoop } from "../system/core-states.js";
import { withOwnCpu } from "../system/cpu-locks.js";
import { allowedCpus } from "../system/cpus.js";
import { BadInput, Failure } from "../system/errors.js";
import { debugBuild, findHazards } from "../system/find-hazards.js";
import type { Hazard } from "../system/hazard.js";
import { describeHost } from "../system/host.js";
import { withLock } from "../system/lock.js";
import { Progress } from "../system/progress.js";
import { say } from "../system/task.js";
import { ownVersion } from "../system/version.js";
import { blocksLeft, countedFor } from "./stopping.js";

export async function beginSitting(
  job: Job,
  pinnedCpu: number | null,
): Promise<[Sitting, Pick<Bench, "commands" | "cpus">]> {
  const { plan, proofs, engine, arms } = job;
  const invocations = [...(await invocationsOf(job, pinnedCpu))];
  const commands = new Map(invocations.map(([arm, { argv }]) => [arm, argv]));
  const baseline = arms[0] as LocalArm;
  const cpu = pinnedCpu ?? allowedCpus()[0];
  const engines = await Promise.all(arms.map((arm) => engineFor(engine, arm)));
  const isSeenTo = ({ name }: Hazard): boolean =>
    name === "smt-sibling" && Boolean(plan.settings.sibling);
  const hazards = findHazards(cpu, allowedCpus()).filter((hazard) => !isSeenTo(hazard));
  if (engines.some(({ isDebugBuild }) => isDebugBuild)) hazards.push(debugBuild);
  const cpus = cpuPairFor(job, pinnedCpu);
  const started = new Date().toISOString();
  const sitting: Sitting = {
    type: "sitting",
    version: formatVersion,
    id: `${started.replace(/[-:.]/g, "")}-${randomBytes(3).toString("hex")}`,
    started,
    planHash: identityOf(plan),
    plan,
    host: await describeHost(cpu),
    pinnedCpu,
    spareCpu: cpus?.spare,
    probeLoop,
    blobs: Object.fromEntries(invocations.map(([arm, { blobHash }]) => [arm, blobHash])),
    engineFlags: await (await engineFor(engine, baseline)).flagsInForce(baseline.flags),
    proofs,
    hazards: [...hazards, ...(engine.hazards?.() ?? [])],
    stop: job.stop,
    arguments: job.arguments,
    spectax: job.spectax ?? ownVersion(),
  };
  for (const test of job.workload.isUsersOwn ? job.workload.tests : []) {
    const found = await sensitivityOf(test, job, commands.get(baseline.name) ?? []);
    say(`Self-check: ${describeSensitivity(found)}`);
    (sitting.sensitivity ??= []).push(found);
  }
  return [sitting, { commands, cpus }];
}

function provisional(results: Result[], total?: number): string {
  const effects = results.flatMap(summaryOf).filter(({ proof }) => proof !== "unavailable");
  const figures = effects.map((effect) => `${nameOf(effect)} ${figureOf(effect)}`);
  const count = `${results[0]?.blocks}${total ? ` of ${total}` : ""}`;
  const turns = results[0]?.state ? `, ${withCore(results[0].state)}` : "";
  return `After block ${count}${turns}, provisional: ${figures.join("; ")}`;
}

/** What `folder` holds of this host and kernel. It refuses one that holds another plan. */
export function historyIn(folder: string, { plan, stop }: Job, host: Host): RecordFile[] {
  const earlier = readRecords(folder);
  const identityOfFile = identitiesIn(earlier);
  const other = earlier.find((file) => identityOfFile(file) !== identityOf(plan));
  if (other) {
    const differences = differencesBetween(other.sitting.plan, plan).slice(0, 8);
    throw new BadInput(
      `${folder} holds another plan:\n- ${differences.join("\n- ")}\nGive --out another folder.`,
    );
  }
  return countedFor(stop, host, earlier);
}

/** Runs blocks until the job's stopping rule is met. */
export async function runBlocks(
  { plan, workload, engine, stop, limits }: Job,
  given: Omit<Bench, "workload" | "limits" | "progress" | "seed"> & { history: RecordFile[] },
  afterBlock: () => void,
): Promise<void> {
  const progress = new Progress(given.sampler ? "Profiling" : "Measuring", 1);
  const keepsEngines = engine.traits.isHosted;
  const bench = { ...given, workload, limits, progress, seed: plan.seed, keepsEngines };
  const testsLeft = (): number => blocksLeft(stop, given.history) * testsWorthRunning(bench).length;
  try {
    for (let left; (left = testsLeft()) > 0;) {
      progress.expect(left);
      await runBlock(bench, entriesOf("block-end", given.history).length + 1);
      afterBlock();
    }
  } finally {
    progress.stop();
  }
}

async function addBlocks(
  job: Job,
  folder: string,
  earlier: RecordFile[],
  cpu: number | null,
): Promise<void> {
  const { stop, limits } = job;
  const [sitting, processes] = await beginSitting(job, cpu);
  for (const hazard of sitting.hazards) say(`Warning: ${describeWarning(hazard)}`);
  const file: RecordFile = { sitting, entries: [] };
  const history = [...earlier, file];
  const hasTenants = job.plan.settings.tenants !== undefined;
  const recordBlocks = (watch: Watch, checkSibling: () => Promise<void>): Promise<void> => {
    if (stop.core && !watch.probe) {
      const ofProbe = hasTenants ? "would disturb the tenants" : "runs only on x64";
      const cause = cpu === null ? "the arms are not in lockstep" : `the probe ${ofProbe}`;
      throw new Failure(`no turn can aim at a state of the core, since ${cause}`);
    }
    const append = startRecording(folder, sitting);
    const finished = entriesOf("block-end", earlier).length;
    say(`${finished > 0 ? `Resuming after block ${finished}` : "Recording"} in ${folder}`);
    const record = (entry: Entry): void => {
      if (entry.type === "score" && entry.printed && printedLinesIn([file]).length === 0)
        say(describePrinted(entry.printed));
      append(entry);
      file.entries.push(entry);
      if (entry.type === "failure") say(`${entry.test} failed in the ${entry.arm} arm`);
      if (entry.type === "stall") say(describeStall(entry));
    };
    const report = (): void => say(provisional(analyse(history), stop.blocks));
    return runBlocks(job, { ...processes, watch, checkSibling, history, record }, report);
  };
  const knownLevel = knownLevelOf(sitting.host.cpu, probeLoop);
  const aim = stop.core ?? (stop.precision ? "alone" : undefined);
  await withSibling(job, cpu, (check) =>
    withWatch({ cpu, knownLevel, limits, aim, hasTenants }, (watch) => recordBlocks(watch, check)),
  );
}

/** Runs the blocks and the check that `folder` lacks. */
export function measure(job: Job, folder: string): Promise<void> {
  const refuse = (): never => {
    throw new BadInput(`another spectax is recording in ${folder}`);
  };
  return withLock(join(folder, ".lock"), refuse, async () => {
    const earlier = historyIn(folder, job, await describeHost());
    const isChecked =
      !job.workload.isUsersOwn || earlier.some(({ sitting }) => sitting.sensitivity);
    if (blocksLeft(job.stop, earlier) === 0 && isChecked) {
      const advice = "Raise --blocks to add blocks, or give --out a new folder to start afresh.";
      return say(`${folder} is finished. ${advice}`);
    }
    const add = (cpu: number | null): Promise<void> => addBlocks(job, folder, earlier, cpu);
    await (isPinned(job) ? withOwnCpu(add) : add(null));
  });
}
