import { difference, least, mean } from "d3-array";
import {
  type Comparison,
  type Proof,
  type RecordFile,
  type Scoring,
  type Sitting,
  entriesOf,
} from "../records/format.js";
import { type BlockCosts, costsOfFinishedBlocks } from "./costs.js";
import { type Estimate, estimateOverhead } from "./statistics.js";

export interface Effect extends Estimate, Omit<Comparison, "withArm" | "withoutArm"> {
  host: string;
  engine: string;
  suite: string;
  /** Null for the whole suite. */
  test: string | null;
  metric: "time";
  scoring: Scoring;
  blocks: number;
  proof: Proof["proof"];
  /** Why there is no figure. */
  reason: string | null;
}

/** The figures weigh equally, as in a geometric mean of scores. A block that lacks one is unused. */
function logRatios(blocks: BlockCosts[], figures: string[], comparison: Comparison): number[] {
  return blocks.flatMap((costs) => {
    const ratios = figures.map((figure) => {
      const costOf = (arm: string): number => costs.get(figure)?.get(arm) ?? NaN;
      return costOf(comparison.withArm) - costOf(comparison.withoutArm);
    });
    return ratios.every(Number.isFinite) ? [mean(ratios) ?? NaN] : [];
  });
}

const weakestFirst = ["contradicted", "unavailable", "unverified", "verified"];

/** The weakest proof of what the arms differ in. The control is the baseline's own command. */
function proofOf({ proofs }: Sitting, comparison: Comparison): Pick<Proof, "proof" | "evidence"> {
  const proofFor = (name: string): Proof | undefined =>
    proofs.find(({ mitigation }) => mitigation === name);
  const differences = [...difference(comparison.with, comparison.without)].map(
    (name) => proofFor(name) ?? { proof: "unverified" as const, evidence: "" },
  );
  const weakest = least(differences, ({ proof }) => weakestFirst.indexOf(proof));
  return proofFor(comparison.mitigation) ?? weakest ?? { proof: "verified", evidence: "" };
}

/** The effects in the sittings of one plan on one host, of which `sitting` is the latest. */
export function effectsOf(sitting: Sitting, files: RecordFile[]): Effect[] {
  const { plan, host } = sitting;
  const blocks = costsOfFinishedBlocks(files);
  const failures = entriesOf("failure", files);
  const allFigures = plan.tests.flatMap(({ figures }) => figures);

  const effectOf = (comparison: Comparison, figure: string | null): Effect => {
    const { withArm, withoutArm, ...compared } = comparison;
    const { proof, evidence } = proofOf(sitting, comparison);
    const tests = plan.tests.filter(({ figures }) => figure === null || figures.includes(figure));
    // What survives a failure is not a fair sample, so it gives no figure.
    const failure = failures.find(
      ({ test, arm }) => [withArm, withoutArm].includes(arm) && tests.some((t) => t.name === test),
    );
    let reason = failure ? `${failure.test} failed in the ${failure.arm} arm` : null;
    if (proof === "unavailable" || proof === "contradicted") reason = evidence;
    const values = reason ? [] : logRatios(blocks, figure ? [figure] : allFigures, comparison);
    return {
      host: host.id,
      engine: plan.engine.name,
      suite: plan.suite,
      test: figure,
      metric: "time",
      scoring: plan.scoring,
      ...compared,
      ...estimateOverhead(values, figure === null ? 1 : allFigures.length),
      blocks: values.length,
      proof,
      reason: reason ?? (values.length === 0 ? "no block has finished" : null),
    };
  };

  return [null, ...allFigures].flatMap((figure) =>
    plan.comparisons.map((comparison) => effectOf(comparison, figure)),
  );
}
