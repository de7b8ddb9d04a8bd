// One arm's timed samples, from all blocks, in the format of DevTools and speedscope.

import type { Profiler } from "node:inspector";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { rollup, sum } from "d3-array";
import type { Profile } from "../../analyse/profile/profile.js";

export function cpuProfileOf({ tree, blocks }: Profile, arm: string): Profiler.Profile {
  const windows = blocks.flat().filter((window) => window.arm === arm);
  const samples = windows.flatMap((window) => window.samples.map(({ id }) => id));
  const timeDeltas = windows.flatMap(({ ms, samples }) =>
    samples.map(() => Math.round((ms * 1000) / samples.length)),
  );
  const hits = rollup(
    samples,
    ({ length }) => length,
    (id) => id,
  );
  const nodes = tree.stacks.map(({ id, frame, children }) => {
    const file = frame?.file ?? "";
    return {
      id,
      callFrame: {
        functionName: frame?.name ?? "(root)",
        scriptId: "0",
        url: isAbsolute(file) ? pathToFileURL(file).href : file,
        lineNumber: (frame?.line ?? 0) - 1,
        columnNumber: (frame?.column ?? 0) - 1,
      },
      hitCount: hits.get(id) ?? 0,
      children: Array.from(children.values(), (child) => child.id),
    };
  });
  return { nodes, startTime: 0, endTime: sum(timeDeltas), samples, timeDeltas };
}
