import type { Engine } from "../engines/engine.js";
import { engineFor } from "../engines/index.js";
import type { Arm, Plan } from "../records/format.js";
import type { Layout, LocalArm } from "./arms.js";
import { type Mitigation, membersOf } from "./catalogue.js";
import type { Workload } from "./workload.js";

export interface Choices extends Pick<Plan, "study" | "seed">, Layout {
  engine: Engine;
  workload: Workload;
  mitigations: Mitigation[];
}

async function recorded(engine: Engine, arm: LocalArm): Promise<Arm> {
  const { name, on, flags, launcher, binary } = arm;
  const other = binary && (await engineFor(engine, arm));
  return { name, on, flags, launcher, binaryHash: other?.hash, recipe: other?.build?.recipe };
}

/** Blocks may be pooled exactly when their plans are equal. It holds no path and no block count. */
export async function makePlan(choices: Choices): Promise<Plan> {
  const { study, seed, engine, workload, mitigations, arms, comparisons, notes } = choices;
  return {
    study,
    seed,
    engine: { name: engine.name, version: engine.version, hash: engine.hash, ...engine.build },
    suite: workload.suite,
    scoring: workload.scoring,
    tests: workload.tests,
    missing: workload.missing,
    unit: workload.unit,
    metrics: workload.metrics,
    notes: [
      ...(engine.notes ?? []),
      ...(engine.isBrowser ? membersOf(mitigations) : [])
        .filter(({ process, proof }) => process && proof)
        .map(
          ({ name }) =>
            `${name} is set for all of the browser's processes, not its renderers alone.`,
        ),
      ...workload.notes,
      ...notes,
      ...membersOf(mitigations).flatMap(({ note }) => note ?? []),
    ],
    arms: await Promise.all(arms.map((arm) => recorded(engine, arm))),
    comparisons,
  };
}
