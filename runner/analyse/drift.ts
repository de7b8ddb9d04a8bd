// Finds a script whose calls grow slower as its window goes on.

import { groups, mean, median } from "d3-array";
import type { EntryOf, RecordFile } from "../records/format.js";
import { inFinishedBlocks } from "./costs.js";

export interface Drift {
  name: "drift";
  test: string;
  /** The time of a call in the last fifth of the window, over that in the first. */
  ratio: number;
}

/** How far a machine's own changes of speed may move one block's log ratio. */
const noiseOfBlock = 0.45;
const leastRatio = 1.1;

function logRatioOf({ ms, iterations }: EntryOf<"turns">): number {
  const paces = ms.map((time, n) => time / (iterations[n] ?? NaN));
  const fifth = Math.ceil(paces.length / 5);
  return Math.log((median(paces.slice(-fifth)) ?? NaN) / (median(paces.slice(0, fifth)) ?? NaN));
}

export function driftsIn(files: Pick<RecordFile, "entries">[]): Drift[] {
  const ofScripts = files.filter(({ entries }) => entries.some(({ type }) => type === "calls"));
  const windows = inFinishedBlocks(["turns"], ofScripts)
    .flat()
    .filter(({ arm }) => arm === "control");
  return groups(windows, ({ test }) => test).flatMap(([test, own]): Drift[] => {
    const logRatio = mean(own, logRatioOf) ?? 0;
    const least = Math.log(leastRatio) + noiseOfBlock / Math.sqrt(own.length);
    return logRatio > least ? [{ name: "drift", test, ratio: Math.exp(logRatio) }] : [];
  });
}
