import { comparisonsFor } from "../../dist/study/designs.js";

/** A synthetic sitting, for tests of the analysis. */
export function sittingOf({
  tests = ["A"],
  mitigations = ["m"],
  design,
  id = "1",
  host = "h",
} = {}) {
  const asked = mitigations.map((name) => ({ name }));
  return {
    id,
    planHash: "plan",
    host: { id: host, name: host, cpu: {}, vulnerabilities: {} },
    plan: {
      engine: { name: "synthetic", hash: "" },
      scoring: "paired",
      notes: [],
      arms: [],
      tests: tests.map((name) => ({ name, figures: [name] })),
      comparisons: comparisonsFor(asked, asked, design),
    },
    proofs: mitigations.map((mitigation) => ({ mitigation, proof: "verified", evidence: "" })),
  };
}

export const findEffect = ({ effects }, mitigation, test = null) =>
  effects.find((effect) => effect.mitigation === mitigation && effect.test === test);
