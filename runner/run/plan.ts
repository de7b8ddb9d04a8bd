import type { Engine } from "../engines/engine.js";
import { engineFor } from "../engines/launch.js";
import { metricsOfGauges } from "../measure/hooks/index.js";
import type { Layout, LocalArm } from "../study/arms.js";
import { type Mitigation, membersOf } from "../study/catalogue.js";
import type { Note } from "../study/notes.js";
import type { Arm, Plan } from "../study/plan.js";
import { protocol } from "../study/protocol.js";
import type { Workload } from "../workloads/workload.js";

export interface Choices extends Pick<Plan, "study" | "seed" | "settings">, Layout {
  engine: Engine;
  workload: Workload;
  mitigations: Mitigation[];
  held?: Mitigation[];
}

async function recorded(engine: Engine, arm: LocalArm): Promise<Arm> {
  const { name, on, flags, launcher, binary } = arm;
  const other = binary && (await engineFor(engine, arm));
  return { name, on, flags, launcher, binaryHash: other?.hash, recipe: other?.build?.recipe };
}

/** It holds no path and no block count. */
export async function makePlan(choices: Choices): Promise<Plan> {
  const { study, seed, engine, workload, mitigations, arms, comparisons, notes } = choices;
  const { held = [] } = choices;
  const members = membersOf(mitigations);
  return {
    study,
    seed,
    engine: { name: engine.name, version: engine.version, hash: engine.hash, ...engine.build },
    suite: workload.suite,
    scoring: workload.scoring,
    tests: workload.tests.map(({ name, hash, subtests, scores, series }) => {
      return { name, hash, parts: subtests, figures: scores, series };
    }),
    missing: workload.missing,
    subset: workload.subset,
    script: workload.script,
    command: workload.command,
    recording: workload.recording,
    timing: workload.timing,
    metrics: [...workload.metrics, ...metricsOfGauges(workload)],
    extras: workload.extras,
    protocol: workload.protocol ?? protocol,
    settings: { ...engine.settings, ...workload.settings, ...choices.settings },
    traits: {
      ...engine.traits.recorded,
      isPublished: engine.traits.publishedOn === workload.suite,
      isUsersOwn: workload.isUsersOwn,
    },
    notes: [
      ...(engine.notes ?? []),
      ...[...membersOf(held), ...members]
        .filter(({ process, proof }) => engine.traits.isHosted && process && proof)
        .map(({ name }): Note => ({ kind: "all-processes", name })),
      ...workload.notes,
      ...notes,
      ...members.filter(({ note }) => note).map(({ name }): Note => ({ kind: "mitigation", name })),
    ],
    isAgainstAll: choices.isAgainstAll,
    held: held.length > 0 ? held.map(({ name }) => name).toSorted() : undefined,
    arms: await Promise.all(arms.map((arm) => recorded(engine, arm))),
    comparisons,
  };
}
