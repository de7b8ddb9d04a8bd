// What may be set side by side. Hosts differ in what they can toggle, so their plans may differ too.

import type { Plan } from "../records/format.js";
import { subsetIn } from "../records/notes.js";
import { hashOf } from "../support/hash.js";

/** A script or a command, which only its test's name and hash tell from another. */
export const isUsersOwn = ({ suite }: Plan): boolean => suite === "script" || suite === "command";

/** Names the work, so that a part of a suite never passes for the whole. */
export function workloadOf(plan: Plan): string {
  if (isUsersOwn(plan)) return plan.tests[0]?.name ?? plan.suite;
  const limits = [subsetIn(plan), plan.missing && "partial"].filter(Boolean);
  return limits.length > 0 ? `${plan.suite} (${limits.join(", ")})` : plan.suite;
}

/** A host states as off only what it can toggle, which is the same as saying nothing. */
const hasEffect = (option: string): boolean =>
  !/^--((ssbd|stibp)=off$|no-spectre-|spectre-exact-clock$)/.test(option);

/** Equal where these arms ran the same code on the same work. */
export function keyOfArms(plan: Plan, names: string[]): string {
  const { engine, suite, scoring, tests, arms, notes } = plan;
  const settings = names.map((name) => {
    const arm = arms.find((each) => each.name === name);
    return arm && [arm.flags.filter(hasEffect), arm.launcher.filter(hasEffect), arm.binaryHash];
  });
  // The notes tell of what no flag does, such as a browser that runs without its sandbox.
  return hashOf([engine.name, engine.hash, suite, scoring, tests, notes, settings]);
}
