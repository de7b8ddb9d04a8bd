import { statfsSync } from "node:fs";
import { availableParallelism, freemem } from "node:os";
import { Failure } from "../support/errors.js";

const gigabyte = 2 ** 30;
const memoryPerCompiler = 2 * gigabyte;
const diskForBuild = 2 * gigabyte;

export interface Resources {
  cores: number;
  memory: number;
  disk: number;
}

export function freeResources(folder: string): Resources {
  const { bavail, bsize } = statfsSync(folder);
  return {
    cores: availableParallelism(),
    memory: Math.min(freemem(), process.constrainedMemory() || Infinity),
    disk: bavail * bsize,
  };
}

/** How many compilers can run at once. Throws where a build in `folder` could not finish. */
export function parallelJobs({ cores, memory, disk }: Resources, folder: string): number {
  const size = (bytes: number): string => `${(bytes / gigabyte).toFixed(1)} GiB`;
  if (disk < diskForBuild) {
    throw new Failure(
      `building V8 needs ${size(diskForBuild)} of disk, and ${folder} has ${size(disk)} free. ` +
        "Set XDG_CACHE_HOME to build elsewhere.",
    );
  }
  if (memory < memoryPerCompiler) {
    throw new Failure(
      `building V8 needs ${size(memoryPerCompiler)} of memory, and ${size(memory)} is free`,
    );
  }
  return Math.min(cores, Math.floor(memory / memoryPerCompiler));
}
