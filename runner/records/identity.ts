// May this folder be resumed, or these blocks pooled? Only with the same binaries, flags and work.

import { hashOf } from "../system/hash.js";
import { hidesPaths } from "./anonymise.js";
import type { Plan, RecordFile } from "./format.js";
import { noteIn } from "../study/notes.js";

/** What changes a cost and is in no arm's flags. */
export function conditionsOf(plan: Plan): string[] {
  const load = noteIn(plan, "sibling")?.hash;
  return [
    ...(["no-sandbox", "as-root"] as const).filter((kind) => noteIn(plan, kind)),
    ...(load ? [`the sibling's load ${load}`] : []),
  ];
}

export const protocolOf = ({ protocol = 1 }: Plan): number => protocol;

export const workOf = (tests: Plan["tests"]): unknown[] =>
  tests.map(({ name, hash, parts }) => [name, hash, parts]);

/** It holds no sentence, path or block count. */
export function identityOf(plan: Plan): string {
  const { study, seed, engine, suite, scoring, tests, missing, arms, comparisons } = plan;
  return hashOf({
    study,
    seed,
    engine: [engine.name, engine.version, engine.hash],
    conditions: conditionsOf(plan),
    protocol: protocolOf(plan),
    work: [suite, scoring, workOf(tests), missing],
    arms: arms.map(({ name, flags, launcher, binaryHash }) => [name, flags, launcher, binaryHash]),
    comparisons: comparisons.map(({ kind, mitigation, withArm, withoutArm, weights }) => [
      kind,
      mitigation,
      withArm,
      withoutArm,
      weights,
    ]),
  });
}

/**
 * Gives each of these files the identity of its plan. Version 1 hashed the whole plan, so its
 * identity is worked out again, unless anonymising has taken a part of that away.
 */
export function identitiesIn(records: RecordFile[]): (file: RecordFile) => string {
  const plans = new Map(
    records
      .filter(({ sitting }) => !hidesPaths(sitting.plan))
      .map(({ sitting }) => [sitting.planHash, sitting.plan]),
  );
  const known = new Map([...plans].map(([hash, plan]) => [hash, identityOf(plan)]));
  return ({ sitting: { planHash } }) => known.get(planHash) ?? planHash;
}
