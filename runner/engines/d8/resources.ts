import { statfsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Failure, Stopped, isFullDisk, messageOf } from "../../system/errors.js";
import { availableMemory } from "../../system/process-tree.js";
import { inCache } from "../../system/paths.js";

const gigabyte = 2 ** 30;
const memoryPerCompiler = 2 * gigabyte;
const diskToStart = 5 * gigabyte;
const diskToResume = gigabyte / 2;

export interface Resources {
  cores: number;
  memory: number;
  disk: number;
}

export function freeResources(folder: string): Resources {
  const { bavail, bsize } = statfsSync(folder);
  return {
    cores: availableParallelism(),
    memory: availableMemory(),
    disk: bavail * bsize,
  };
}

/** How many compilers can run at once. Throws where a build in `folder` could not finish. */
export function parallelJobs(
  { cores, memory, disk }: Resources,
  folder: string,
  isResumed = false,
): number {
  const diskForBuild = isResumed ? diskToResume : diskToStart;
  const size = (bytes: number): string => `${(bytes / gigabyte).toFixed(1)} GiB`;
  if (disk < diskForBuild) {
    throw new Failure(
      `building V8 needs ${size(diskForBuild)} of disk, and ${folder} has ${size(disk)} free. ` +
        "Make room, or set XDG_CACHE_HOME to build elsewhere.",
    );
  }
  if (memory < memoryPerCompiler) {
    throw new Failure(
      `building V8 needs ${size(memoryPerCompiler)} of memory, and ${size(memory)} is free`,
    );
  }
  return Math.min(cores, Math.floor(memory / memoryPerCompiler));
}

/** A tool that meets a full disk says so in the system's words, or dies of a signal. */
export function blameFullDisk(error: unknown): never {
  const isFull =
    isFullDisk(error) ||
    /no space left|quota exceeded/i.test(messageOf(error)) ||
    (error instanceof Failure && freeResources(inCache()).disk < gigabyte / 16);
  if (!isFull) throw error;
  throw new Stopped(
    "the build",
    `no room in ${inCache()}; make some, or set XDG_CACHE_HOME to build elsewhere`,
  );
}
