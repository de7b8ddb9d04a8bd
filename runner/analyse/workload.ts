import { noteIn } from "../study/notes.js";
import type { Plan } from "../study/plan.js";
import { traitsOfWorkload } from "../workloads/index.js";

/** A script or a command, which only its test's name and hash tell from another. */
export const isUsersOwn = ({ suite }: Plan): boolean => traitsOfWorkload(suite).isUsersOwn;

/** Names the work, so that some of a suite's tests never pass for the whole. */
export function workloadOf(plan: Plan): string {
  if (isUsersOwn(plan))
    return noteIn(plan, "benchmarks")?.script ?? plan.tests[0]?.name ?? plan.suite;
  const subset = noteIn(plan, "subset");
  const limits = [
    subset && `${subset.chosen} of ${subset.all} ${subset.of}`,
    plan.missing && "partial",
    noteIn(plan, "recording") && "recorded",
    noteIn(plan, "network")?.name,
  ].filter(Boolean);
  return limits.length > 0 ? `${plan.suite} (${limits.join(", ")})` : plan.suite;
}
