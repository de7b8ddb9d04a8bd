import type { Plan } from "../records/format.js";
import { hashOf, hashOfFile } from "../support/hash.js";
import { type Mitigation, membersOf } from "./catalogue.js";
import type { Workload } from "./suites.js";

export interface Choices extends Pick<Plan, "study" | "seed" | "engine" | "arms" | "comparisons"> {
  workload: Workload;
  mitigations: Mitigation[];
}

/** Blocks may be pooled exactly when their plans are equal. It holds no path and no block count. */
export function makePlan(choices: Choices): Plan {
  const { study, seed, engine, workload, mitigations, arms, comparisons } = choices;
  return {
    study,
    seed,
    engine,
    suite: workload.suite,
    scoring: workload.method === "official" ? "official" : "paired",
    tests: workload.tests.map(({ name, files, parts, figures }) => {
      return { name, hash: hashOf(files.map(hashOfFile)), parts, figures };
    }),
    notes: [...workload.notes, ...membersOf(mitigations).flatMap(({ note }) => note ?? [])],
    arms,
    comparisons,
  };
}
