// Runs the scripts of in-engine/.

import { z } from "zod";
import { withWorker } from "../measure/worker.js";
import { harness } from "../plan/workload.js";
import { inProject } from "../support/paths.js";
import { type Trace, trace } from "./trace.js";

const inEngine = (name: string): string => inProject("runner", "prove", "in-engine", name);

/** d8's arguments that load these scripts. Functions then change tier only when told to. */
export const withTiers = (...scripts: string[]): string[] => [
  "--allow-natives-syntax",
  "--invocation-count-for-feedback-allocation=100000",
  "--invocation-count-for-maglev=100000",
  "--invocation-count-for-turbofan=100000",
  harness,
  ...["tiers.js", "wasm-module.js", ...scripts].map(inEngine),
];

const cellSchema = z.object({
  probe: z.string(),
  tier: z.string(),
  reached: z.boolean(),
  /** Bytes from the first trace's element to the second's. */
  distance: z.int().default(0),
});

/** What one probe did in one tier, with two inputs. */
export interface TracedCell extends z.infer<typeof cellSchema> {
  first: Trace;
  second: Trace;
}

/** Traces the named probes of `scripts`, or all of them. */
export async function traceProbes(
  argv: string[],
  scripts: string[],
  names: string[] = [],
): Promise<TracedCell[]> {
  const traced = await trace([
    ...argv,
    ...withTiers(...scripts, "trace-probes.js"),
    "--",
    ...names,
  ]);
  const none: Trace = { steps: [], maps: [] };
  return traced.map(({ message, traces: [first = none, second = none] }) => {
    return { ...cellSchema.parse(message), first, second };
  });
}

/** Runs a script that sends one message. */
export function askEngine<T>(argv: string[], script: string, answer: z.ZodType<T>): Promise<T> {
  return withWorker([...argv, ...withTiers(script)], { patience: 30_000 }, (worker) =>
    worker.receive(answer),
  );
}
