// What may be set side by side. Hosts differ in what they can toggle, so their plans may differ too.

import type { Plan } from "../records/format.js";
import { hashOf } from "../support/hash.js";

/** Stated only on hosts that can toggle them, and the same as saying nothing. */
const isIdle = (option: string): boolean => /^--(ssbd|stibp)=off$/.test(option);

/** Equal where these arms ran the same code on the same work. */
export function keyOfArms(plan: Plan, names: string[]): string {
  const { engine, suite, scoring, tests, arms, notes } = plan;
  const settings = names.map((name) => {
    const arm = arms.find((each) => each.name === name);
    return arm && [arm.flags, arm.launcher.filter((option) => !isIdle(option)), arm.binaryHash];
  });
  // The notes tell of what no flag does, such as a browser that runs without its sandbox.
  return hashOf([engine.name, engine.hash, suite, scoring, tests, notes, settings]);
}
