import type { Arm, Plan } from "../records/format.js";
import { hashOf, hashOfFile } from "../support/hash.js";
import { comparisonsFor } from "./arms.js";
import type { Workload } from "./suites.js";

export interface Choices {
  study: string;
  seed: number;
  engine: Plan["engine"];
  workload: Workload;
  mitigations: string[];
  arms: Arm[];
}

/** Blocks may be pooled exactly when their plans are equal. It holds no path and no block count. */
export function makePlan({ study, seed, engine, workload, mitigations, arms }: Choices): Plan {
  return {
    study,
    seed,
    engine,
    suite: workload.suite,
    scoring: workload.method === "official" ? "official" : "paired",
    tests: workload.tests.map(({ name, files, parts, figures }) => {
      return { name, hash: hashOf(files.map(hashOfFile)), parts, figures };
    }),
    notes: workload.notes,
    arms,
    comparisons: comparisonsFor(mitigations),
  };
}
