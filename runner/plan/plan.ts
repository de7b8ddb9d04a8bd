import type { Engine } from "../engines/engine.js";
import { engineFor } from "../engines/index.js";
import type { Arm, Plan } from "../records/format.js";
import { hashOf, hashOfFile } from "../support/hash.js";
import type { LocalArm } from "./arms.js";
import { type Mitigation, membersOf } from "./catalogue.js";
import type { Workload } from "./suites.js";

export interface Choices extends Pick<Plan, "study" | "seed" | "comparisons"> {
  engine: Engine;
  workload: Workload;
  mitigations: Mitigation[];
  arms: LocalArm[];
}

async function recorded(engine: Engine, arm: LocalArm): Promise<Arm> {
  const { name, on, flags, launcher, binary } = arm;
  return { name, on, flags, launcher, binaryHash: binary && (await engineFor(engine, arm)).hash };
}

/** Blocks may be pooled exactly when their plans are equal. It holds no path and no block count. */
export async function makePlan(choices: Choices): Promise<Plan> {
  const { study, seed, engine, workload, mitigations, arms, comparisons } = choices;
  return {
    study,
    seed,
    engine: { name: engine.name, version: engine.version, hash: engine.hash },
    suite: workload.suite,
    scoring: workload.method === "official" ? "official" : "paired",
    tests: workload.tests.map(({ name, files, parts, figures }) => {
      return { name, hash: hashOf(files.map(hashOfFile)), parts, figures };
    }),
    notes: [...workload.notes, ...membersOf(mitigations).flatMap(({ note }) => note ?? [])],
    arms: await Promise.all(arms.map((arm) => recorded(engine, arm))),
    comparisons,
  };
}
