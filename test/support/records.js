import { comparisonsFor } from "../../dist/plan/arms.js";

/** A synthetic sitting, for tests of the analysis. */
export function sittingOf({ tests = ["A"], mitigations = ["m"], id = "1", host = "h" } = {}) {
  return {
    id,
    planHash: "plan",
    host: { id: host, cpu: {} },
    plan: {
      engine: { name: "synthetic" },
      scoring: "paired",
      notes: [],
      tests: tests.map((name) => ({ name, figures: [name] })),
      comparisons: comparisonsFor(mitigations.map((name) => ({ name }))),
    },
    proofs: mitigations.map((mitigation) => ({ mitigation, proof: "verified", evidence: "" })),
  };
}

export const findEffect = ({ effects }, mitigation, test = null) =>
  effects.find((effect) => effect.mitigation === mitigation && effect.test === test);
