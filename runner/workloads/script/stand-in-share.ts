// How much of a benchmark's time is in stand-ins, by a short run under V8's sampler.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { type Worker, acknowledgement, withWorker } from "../../engines/worker.js";
import { inProject } from "../../system/paths.js";
import { type Venue, asFault, commandIn } from "../venue.js";
import { type PreparedScript, isStandIn } from "./prepared.js";
import { launcherFor } from "./trial.js";

const [warmUpMs, sampledMs] = [400, 300];
const fewestSamples = 30;

/** Native code counts for the JavaScript that called it. The collector counts for neither side. */
export function shareIn(
  { nodes, samples = [] }: Profiler.Profile,
  isCounted: (file: string) => boolean,
): number | null {
  const files = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.url]));
  // A node comes before its children.
  for (const { id, children = [] } of nodes)
    for (const child of children) files.set(child, files.get(child) || (files.get(id) ?? ""));
  const known = samples.flatMap((id) => files.get(id) || []);
  return known.length < fewestSamples ? null : known.filter(isCounted).length / known.length;
}

async function callFor(worker: Worker, name: string, ms: number): Promise<void> {
  const [answer, end] = [z.object({ ms: z.number() }), performance.now() + ms];
  for (let iterations = 1; performance.now() < end;) {
    const turn = await worker.ask({ name, action: "turn", iterations }, answer);
    if (turn.ms < ms / 10) iterations *= 2;
  }
}

/** `files` are those that time the benchmark. Null if it cannot be told. */
export async function standInShareOf(
  script: PreparedScript,
  name: string,
  files: string[],
  venue: Venue,
): Promise<number | null> {
  if (!venue.engine.traits.sampler) return null;
  const argv = await commandIn(venue, launcherFor(script, venue.engine), [
    "--cpu-profiler-sampling-interval=311",
    ...files.toSpliced(1, 0, inProject("suites", "sampler.js")),
  ]);
  const scratch = mkdtempSync(join(tmpdir(), "spectax-"));
  const path = join(scratch, "samples.json");
  try {
    await withWorker(argv, venue.limits, async (worker) => {
      await worker.ask({ name, action: "setUp" }, acknowledgement);
      // The second profile replaces the first.
      for (const ms of [warmUpMs, sampledMs]) {
        await worker.ask({ name, action: "startSampling" }, acknowledgement);
        await callFor(worker, name, ms);
        await worker.ask({ name, action: "saveSamples", path }, acknowledgement);
      }
    });
    const profile = JSON.parse(readFileSync(path, "utf8")) as Profiler.Profile;
    return shareIn(profile, (file) => isStandIn(script, file));
  } catch (error) {
    // Timing will meet the same fault, and report it.
    asFault(error);
    return null;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
