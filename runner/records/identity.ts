import { identityOf } from "../study/identity.js";
import { hidesWords } from "./anonymise.js";
import type { RecordFile } from "./format.js";

/**
 * Gives each of these files the identity of its plan. Version 1 hashed the whole plan, so its
 * identity is worked out again, unless anonymising has taken a part of that away.
 */
export function identitiesIn(records: RecordFile[]): (file: RecordFile) => string {
  const plans = new Map(
    records
      .filter(({ sitting }) => !hidesWords(sitting.plan))
      .map(({ sitting }) => [sitting.planHash, sitting.plan]),
  );
  const known = new Map([...plans].map(([hash, plan]) => [hash, identityOf(plan)]));
  return ({ sitting: { planHash } }) => known.get(planHash) ?? planHash;
}
