import { difference, least, sum } from "d3-array";
import {
  type Comparison,
  type Proof,
  type RecordFile,
  type Scoring,
  type Sitting,
  entriesOf,
} from "../records/format.js";
import { type BlockCosts, costsOfFinishedBlocks } from "./costs.js";
import { type Estimate, type Share, estimateOverhead, estimateShare } from "./statistics.js";

export interface Effect extends Estimate, Omit<Comparison, "withArm" | "withoutArm" | "weights"> {
  host: string;
  engine: string;
  suite: string;
  /** Null for the whole suite. */
  test: string | null;
  metric: "time";
  scoring: Scoring;
  blocks: number;
  proof: Proof["proof"];
  /** Of the total's log ratio, for a step or interaction of the whole suite. */
  share: Share | null;
  /** True for the figure of a suite that lacks some tests' files. */
  partial: boolean;
  /** Why there is no figure. */
  reason: string | null;
}

const weightsOf = ({ weights, withArm, withoutArm }: Comparison): [string, number][] =>
  Object.entries(weights ?? { [withArm]: 1, [withoutArm]: -1 });

/** The figures weigh equally, as in a geometric mean of scores. A block that lacks one gives NaN. */
function logRatios(blocks: BlockCosts[], figures: string[], comparison: Comparison): number[] {
  const weights = weightsOf(comparison);
  return blocks.map((costs) => {
    const terms = figures.flatMap((figure) =>
      weights.map(([arm, weight]) => weight * (costs.get(figure)?.get(arm) ?? NaN)),
    );
    return terms.every(Number.isFinite) ? sum(terms) / figures.length : NaN;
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
  const total = plan.comparisons.find(({ kind }) => kind === "total");
  const totalFailed = failures.some(({ arm }) => [total?.withArm, total?.withoutArm].includes(arm));
  const totals = total && !totalFailed ? logRatios(blocks, allFigures, total) : [];

  const effectOf = (comparison: Comparison, figure: string | null): Effect => {
    const { kind, mitigation, among, without } = comparison;
    const arms = weightsOf(comparison).map(([arm]) => arm);
    const { proof, evidence } = proofOf(sitting, comparison);
    const tests = plan.tests.filter(({ figures }) => figure === null || figures.includes(figure));
    // What survives a failure is not a fair sample, so it gives no figure.
    const failure = failures.find(
      ({ test, arm }) => arms.includes(arm) && tests.some((t) => t.name === test),
    );
    let reason = failure ? `${failure.test} failed in the ${failure.arm} arm` : null;
    if (proof === "unavailable" || proof === "contradicted") reason = evidence;
    const byBlock = reason ? [] : logRatios(blocks, figure ? [figure] : allFigures, comparison);
    const values = byBlock.filter(Number.isFinite);
    const hasShare = figure === null && ["step", "interaction"].includes(kind) && reason === null;
    return {
      host: host.id,
      engine: plan.engine.name,
      suite: plan.suite,
      test: figure,
      metric: "time",
      scoring: plan.scoring,
      kind,
      mitigation,
      ...(among && { among }),
      with: comparison.with,
      without,
      ...estimateOverhead(values, figure === null ? 1 : allFigures.length),
      blocks: values.length,
      proof,
      share:
        hasShare && [...byBlock, ...totals].every(Number.isFinite)
          ? estimateShare(byBlock, totals)
          : null,
      partial: figure === null && plan.missing !== undefined,
      reason: reason ?? (values.length === 0 ? "no block has finished" : null),
    };
  };

  return [null, ...allFigures].flatMap((figure) =>
    plan.comparisons.map((comparison) => effectOf(comparison, figure)),
  );
}
