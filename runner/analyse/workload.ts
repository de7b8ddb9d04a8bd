import type { Plan } from "../study/plan.js";
import { countOf } from "../system/text.js";

export const scriptOf = ({ script, tests, suite }: Plan): string =>
  script ?? tests[0]?.name ?? suite;

/** Names the work, so that some of a suite's tests never pass for the whole. */
export function workloadOf(plan: Plan): string {
  const { suite, subset, missing, recording, settings, traits } = plan;
  if (settings.tenants) return `${scriptOf(plan)} (${countOf(settings.tenants.count, "tenant")})`;
  if (traits.isUsersOwn) return scriptOf(plan);
  const limits = [
    subset && `${subset.chosen} of ${subset.all} ${subset.of}`,
    missing && "partial",
    recording && "recorded",
    settings.network?.name,
  ].filter(Boolean);
  return limits.length > 0 ? `${suite} (${limits.join(", ")})` : suite;
}
