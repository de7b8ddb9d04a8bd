// A study under V8's sampler. Nothing of it goes into records, so its blocks never count as timing.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Window } from "../analyse/profile/added.js";
import { type Profile, profileOf } from "../analyse/profile/profile.js";
import { StackTree } from "../analyse/profile/stacks.js";
import { type Result, analyse } from "../analyse/results.js";
import { traitsOfEngine } from "../engines/index.js";
import type { Job } from "../measure/job.js";
import { type Sampler, withSampler } from "../measure/hooks/sampler.js";
import { withSibling } from "../measure/sibling.js";
import { shownSitting } from "../records/credentials.js";
import { type Entry, type RecordFile, entriesOf } from "../records/format.js";
import type { Study } from "../study/study.js";
import { withOwnCpu } from "../system/cpu-locks.js";
import { BadInput, Failure, Stopped, isFullDisk } from "../system/errors.js";
import { isFull } from "../system/files.js";
import { procHasOurPids } from "../system/process-tree.js";
import { currentTask } from "../system/task.js";
import { prepareJobs, sketchOf } from "./prepare.js";
import {
  type CodeSource,
  type Found,
  findFunction,
  listCode,
  objectionToCode,
} from "./profile-code.js";
import { ProfileFolder } from "./profile-folder.js";
import { folderOf } from "./run.js";
import { beginSitting, runBlocks } from "./sitting.js";

export async function prepareProfile(study: Study, isDryRun = false): Promise<Job> {
  const [part, ...others] = study.parts;
  if (!part || others.length > 0) throw new BadInput("a profile is of a study with one part");
  if (study.limit)
    throw new BadInput("a profile's times meet no limit: give --max-overhead to run");
  if (part.stop.core ?? part.stop.perBoot)
    throw new BadInput("a profile takes neither --core nor --per-boot");
  if (part.fields.tenants ?? part.fields.metrics)
    throw new BadInput("a profile is of warm code in one process; drop --tenants and --metrics");
  if (part.scoring !== "paired") throw new BadInput("a profile is in lockstep; drop --scoring");
  const { engineName } = await sketchOf(part);
  if (!traitsOfEngine(engineName).sampler)
    throw new BadInput(`a profile needs the sampler of d8 or node, and this is ${engineName}`);

  const [job] = (await prepareJobs(study, { isDryRun })) as [Job];
  if (job.engine.isPlaceholder) return job;
  if (job.workload.timing !== "lockstep")
    throw new BadInput("a script must define run(), or export functions, to be profiled");
  if (!procHasOurPids()) throw new Failure("a profile needs a /proc of this PID namespace");
  return withSampler(job);
}

/** After each block, `keep` is given the profile so far. */
async function sampleBlocks(
  { job, cpu, tree }: CodeSource,
  scratch: string,
  keep: (profile: Profile) => void,
): Promise<RecordFile[]> {
  const [sitting, processes] = await beginSitting(job, cpu);
  const history: [RecordFile] = [{ sitting: shownSitting(sitting), entries: [] }];
  const blocks: Window[][] = [];
  let windows: Window[] = [];
  const take: Sampler["take"] = ({ profile, ...window }) =>
    windows.push({ ...window, samples: tree.add(profile) });
  const record = (entry: Entry): void => {
    if (entry.type === "failure")
      throw new Failure(`${entry.test} failed in the ${entry.arm} arm: ${entry.message}`);
    if (entry.type === "stall" && entry.isRepeated)
      windows = windows.filter(({ test }) => test !== entry.test);
    history[0].entries.push(entry);
  };
  const keepBlock = (): void => {
    blocks.push(windows.splice(0));
    keep(profileOf(analyse(history)[0] as Result, blocks, tree));
  };
  const sampler = { scratch, take };
  const bench = { ...processes, watch: { findsStalls: true }, sampler, history, record };
  await withSibling(job, cpu, (checkSibling) =>
    runBlocks(job, { ...bench, checkSibling }, keepBlock),
  );
  return history;
}

/** The page can do without code, and says why. What the user asked for cannot. */
async function withCode(
  source: CodeSource,
  profile: Profile,
  history: RecordFile[],
  asked: Found,
): Promise<Profile> {
  const objection = await objectionToCode(source.job);
  if (objection) return { ...profile, whyNoCode: objection };
  try {
    return {
      ...profile,
      code: await listCode(source, profile, entriesOf("turns", history), asked),
    };
  } catch (error) {
    if (asked.size > 0 || !(error instanceof Failure) || error instanceof Stopped) throw error;
    return { ...profile, whyNoCode: error.message };
  }
}

/** The error, or the stop that is behind it. */
function causeOf(error: Error, folder: string, scratch: string): Error {
  const stopped = (cause?: string): Stopped =>
    new Stopped("the profile", cause, "The same command takes a new one.");
  if (currentTask().signal?.aborted) return stopped();
  if (isFullDisk(error)) return stopped(`no room in ${folder}`);
  return isFull(scratch) ? stopped(`no room in ${tmpdir()}`) : error;
}

export interface TakenProfile {
  /** Of the blocks that were finished, if any were. */
  profile?: Profile;
  /** Where it is, if it could be saved. */
  folder?: string;
  /** For the caller to throw, once it has shown the profile. */
  shortfall?: Error;
}

/** It is saved after every block, so that even a kill loses only one. `code` names a function. */
export async function takeProfile(job: Job, out?: string, code?: string): Promise<TakenProfile> {
  const tree = new StackTree(job.workload.originOf?.bind(job.workload));
  const asked: Found =
    code === undefined
      ? new Map<never, never>()
      : await withOwnCpu((cpu) => findFunction({ job, cpu, tree }, code));
  const path = out ?? join("profiles", basename(folderOf([job])));
  const folder = new ProfileFolder(path);
  const taken: TakenProfile = {};
  const keep = (profile: Profile): void => folder.save((taken.profile = profile));
  const scratch = mkdtempSync(join(tmpdir(), "spectax-samples-"));
  try {
    await withOwnCpu(async (cpu) => {
      const source = { job, cpu, tree };
      const history = await sampleBlocks(source, scratch, keep);
      if (taken.profile) keep(await withCode(source, taken.profile, history, asked));
    });
  } catch (error) {
    taken.shortfall = causeOf(error as Error, path, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return { ...taken, folder: folder.close(!taken.shortfall) };
}
