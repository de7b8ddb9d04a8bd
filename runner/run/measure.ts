// Measures the parts of a study, one after another, until they are finished or it is stopped.

import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { Failure, Stopped, isFullDisk } from "../system/errors.js";
import { say } from "../system/progress.js";
import { describeHost } from "../system/host.js";
import type { Job } from "../measure/job.js";
import { historyIn, measure } from "./sitting.js";

/** Returns what stopped it early, if anything did. */
async function measureUntilStopped(job: Job, folder: string): Promise<Stopped | undefined> {
  const controller = new AbortController();
  // Each arm listens, and Node would take more than ten for a leak.
  setMaxListeners(0, controller.signal);
  const stop = (): void => controller.abort();
  const signals = ["SIGINT", "SIGTERM"];
  for (const signal of signals) process.on(signal, stop);
  try {
    const limits = { ...job.limits, signal: controller.signal };
    if (!(await measure({ ...job, limits }, folder))) {
      say(
        `${folder} is finished. Raise --blocks to add blocks, or give --out a new folder to start afresh.`,
      );
    }
    return undefined;
  } catch (error) {
    if (isFullDisk(error))
      return new Stopped("the study", `no room in ${folder}: ${error.message}`);
    // The signal may also end a tool that the runner was waiting for.
    const isByTool = controller.signal.aborted && error instanceof Failure;
    if (error !== controller.signal.reason && !isByTool) throw error;
    return new Stopped("the study");
  } finally {
    // One Ctrl-C can come twice, from the terminal and through npm, and must not cut the report off.
    if (!controller.signal.aborted) for (const signal of signals) process.off(signal, stop);
  }
}

/** A folder holds one plan, so each part of a study has its own. */
export const placesOf = (jobs: Job[], folder: string): [Job, string][] =>
  jobs.map((job, n) => [job, jobs.length > 1 ? join(folder, `part-${n + 1}`) : folder]);

export async function measureParts(jobs: Job[], folder: string): Promise<Stopped | undefined> {
  const places = placesOf(jobs, folder);
  const host = await describeHost();
  // A later part's folder may hold another plan, which must not come out hours from now.
  for (const [job, place] of places) historyIn(place, job, host);
  let stopped;
  for (const [job, place] of places) stopped ??= await measureUntilStopped(job, place);
  return stopped;
}
