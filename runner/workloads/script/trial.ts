// Runs a script untimed: one call of each benchmark, in a process of its own as when it is timed.

import { z } from "zod";
import type { Engine } from "../../engines/engine.js";
import { withWorker } from "../../engines/worker.js";
import { BadInput } from "../../system/errors.js";
import { Fault } from "../../system/fault.js";
import { printable } from "../../system/text.js";
import { type Venue, asFault, commandIn } from "../venue.js";
import { type PreparedScript, filesAround, isStandIn } from "./prepared.js";

const names = z.array(z.string());
const foundSchema = z.object({
  /** Without any, it is timed whole. */
  names,
  untimed: names,
  skippedHooks: names,
  generators: names,
  hasExports: z.boolean(),
  hasSetup: z.boolean(),
  hasHandler: z.boolean(),
});
/** `shown` is the start of a result that is no object. */
const resultSchema = z.object({ digest: z.string(), shown: z.string() });
const endSchema = z.object({
  standIns: names,
  needsTimers: z.boolean(),
  statuses: z.array(z.int()),
  result: resultSchema.optional(),
});
const messageSchema = z
  .object({ found: foundSchema, file: z.string(), variable: z.string(), end: endSchema })
  .extend({ library: z.string(), task: z.string(), refusal: z.string() })
  .partial();

export interface Trial {
  script: PreparedScript;
  found?: z.infer<typeof foundSchema>;
  standIns: Set<string>;
  /** The benchmarks that use any. */
  usersOfStandIns: Set<string>;
  /** A handler's, to each request. */
  statuses: number[];
  /** The benchmark library that it imports, and the tasks that it gave that to run. */
  library?: string;
  tasks: Set<string>;
  /** Given if those tasks are what is timed. The file may fail after a run(), for lack of results. */
  search?: { hasFailed: boolean };
  needsTimers: boolean;
  /** What it read. */
  files: Set<string>;
  variables: Set<string>;
  /** By benchmark, unless that returned nothing. A whole script's output has the empty name. */
  results: Map<string, z.infer<typeof resultSchema>>;
  fault?: Fault;
}

/** Elsewhere the bundler has put it into the code. */
export const launcherFor = ({ nodeEnv }: PreparedScript, { traits }: Engine): string[] =>
  traits.hasNodeModules ? [`--env=NODE_ENV=${nodeEnv}`] : [];

/** The empty name is that of the first. */
async function tryBenchmark(trial: Trial, name: string, venue: Venue): Promise<void> {
  const files = filesAround(trial.script, "inspect");
  const argv = await commandIn(venue, launcherFor(trial.script, venue.engine), files);
  const end = await withWorker(argv, venue.limits, async (worker) => {
    let next = worker.ask({ name }, messageSchema);
    worker.closeInput();
    for (; ; next = worker.receive(messageSchema)) {
      const { found, file, variable, library, task, refusal, end } = await next;
      if (end) return end;
      if (refusal) throw new BadInput(`${trial.script.name}: ${printable(refusal)}`);
      trial.library ??= library;
      if (task !== undefined) trial.tasks.add(task);
      trial.found ??= found;
      if (file !== undefined && !files.includes(file) && !isStandIn(trial.script, file))
        trial.files.add(file);
      if (variable !== undefined) trial.variables.add(variable);
    }
  }).catch(asFault);
  if (end instanceof Fault) return void (trial.fault = end);
  for (const each of end.standIns) trial.standIns.add(each);
  trial.needsTimers ||= end.needsTimers;
  trial.statuses = end.statuses;
  const tried = name || (trial.found?.names[0] ?? "");
  if (end.standIns.length > 0) trial.usersOfStandIns.add(tried);
  if (end.result) trial.results.set(tried, end.result);
}

/** The first process has run a benchmark library's file as far as it goes, and called nothing. */
function takeTasks(trial: Trial): void {
  const { fault, tasks } = trial;
  if (fault && fault.kind !== "error" && fault.kind !== "bad-output") return;
  trial.search = { hasFailed: fault?.kind === "error" };
  trial.fault = undefined;
  const nothing = { hasExports: false, hasSetup: false, hasHandler: false };
  trial.found = { ...nothing, names: [...tasks], untimed: [], skippedHooks: [], generators: [] };
  // What only the code that prints the results uses is no part of the work.
  for (const seen of [trial.standIns, trial.files, trial.variables, trial.results]) seen.clear();
}

/** Tries the benchmarks that are `chosen`, or else all, until one fails. */
export async function tryOut(
  script: PreparedScript,
  venue: Venue,
  chosen?: string[],
): Promise<Trial> {
  const trial: Trial = {
    script,
    standIns: new Set(),
    usersOfStandIns: new Set(),
    statuses: [],
    tasks: new Set(),
    needsTimers: false,
    files: new Set(),
    variables: new Set(),
    results: new Map(),
  };
  if (venue.engine.isPlaceholder) return trial;
  await tryBenchmark(trial, chosen?.[0] ?? "", venue);
  if (trial.tasks.size > 0 && !trial.found?.names.length) takeTasks(trial);
  for (const name of (chosen ?? trial.found?.names ?? []).slice(trial.search ? 0 : 1)) {
    if (!trial.fault) await tryBenchmark(trial, name, venue);
  }
  return trial;
}
