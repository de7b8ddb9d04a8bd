import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { type Result, analyse } from "../analyse/results.js";
import type { Engine } from "../engines/engine.js";
import { engineFor, launch } from "../engines/index.js";
import type { LocalArm } from "../plan/arms.js";
import type { Workload } from "../plan/suites.js";
import { readRecords, startRecording } from "../records/folder.js";
import {
  type Host,
  type Plan,
  type Proof,
  type RecordFile,
  type Sitting,
  entriesOf,
  formatVersion,
} from "../records/format.js";
import { figureOf, nameOf, wholeSuite } from "../report/phrases.js";
import { BadInput } from "../support/errors.js";
import { hashOf } from "../support/hash.js";
import { withLock } from "../support/lock.js";
import { Progress, say } from "../support/progress.js";
import { type Bench, runBlock, testsWorthRunning } from "./blocks.js";
import { cpuToPin, describeHost } from "./host.js";
import type { Limits } from "./worker.js";

/** A proved plan, ready to measure. */
export interface Job {
  plan: Plan;
  proofs: Proof[];
  engine: Engine;
  arms: LocalArm[];
  workload: Workload;
  /** How many the folder should hold for this host in the end. */
  blocks: number;
  limits: Limits;
}

async function prepare(job: Job, host: Host): Promise<[Sitting, Bench["commands"]]> {
  const { plan, proofs, engine, arms } = job;
  // Official scoring keeps the engine's threads, which one CPU would hide.
  const pinnedCpu = plan.scoring === "paired" ? cpuToPin() : null;
  const pin = pinnedCpu === null ? [] : [`--cpu=${pinnedCpu}`];
  const commands: Bench["commands"] = new Map();
  const blobs: Sitting["blobs"] = {};
  for (const arm of arms) {
    const { argv, blobHash } = await launch(engine, {
      ...arm,
      launcher: [...pin, ...arm.launcher],
    });
    commands.set(arm.name, argv);
    blobs[arm.name] = blobHash;
  }
  const [baseline = { flags: [], launcher: [] }] = arms;
  const started = new Date().toISOString();
  const sitting: Sitting = {
    type: "sitting",
    version: formatVersion,
    id: `${started.replace(/[-:.]/g, "")}-${randomBytes(3).toString("hex")}`,
    started,
    planHash: hashOf(plan),
    plan,
    host,
    pinnedCpu,
    blobs,
    engineFlags: await (await engineFor(engine, baseline)).flagsInForce(baseline.flags),
    proofs,
  };
  return [sitting, commands];
}

function provisional(results: Result[], total: number): string {
  const effects = results.flatMap(wholeSuite).filter(({ proof }) => proof !== "unavailable");
  const figures = effects.map((effect) => `${nameOf(effect)} ${figureOf(effect)}`);
  return `After block ${results[0]?.blocks} of ${total}, provisional: ${figures.join("; ")}`;
}

async function addBlocks(job: Job, folder: string): Promise<number> {
  const { plan, workload, blocks, limits } = job;
  const earlier = readRecords(folder);
  const planHash = hashOf(plan);
  if (earlier.some(({ sitting }) => sitting.planHash !== planHash)) {
    throw new BadInput(
      `${folder} holds a study with another engine, workload, seed or set of arms. ` +
        "Give --out another folder.",
    );
  }
  const host = await describeHost();
  const own = earlier.filter(({ sitting }) => sitting.host.id === host.id);
  const finished = entriesOf("block-end", own).length;
  if (finished >= blocks) return 0;

  const [sitting, commands] = await prepare(job, host);
  const file: RecordFile = { sitting, entries: [] };
  const append = startRecording(folder, sitting);
  say(`${finished > 0 ? `Resuming after block ${finished}` : "Recording"} in ${folder}`);
  const progress = new Progress("Measuring", (blocks - finished) * workload.tests.length);
  const bench: Bench = {
    workload,
    seed: plan.seed,
    commands,
    limits,
    history: [...own, file],
    record(entry) {
      append(entry);
      file.entries.push(entry);
    },
    progress,
  };
  try {
    for (let n = finished + 1; n <= blocks && testsWorthRunning(bench).length > 0; n++) {
      await runBlock(bench, n);
      progress.note(provisional(analyse(bench.history), blocks));
    }
  } finally {
    progress.stop();
  }
  return blocks - finished;
}

/** Runs the blocks that `folder` lacks, and returns how many it lacked. */
export function measure(job: Job, folder: string): Promise<number> {
  const refuse = (): never => {
    throw new BadInput(`another spectax is recording in ${folder}`);
  };
  return withLock(join(folder, ".lock"), refuse, () => addBlocks(job, folder));
}
