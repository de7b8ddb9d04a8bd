import { difference, least } from "d3-array";
import type { EntryOf, Host, Proof } from "../records/format.js";
import { facts } from "../study/facts.js";
import {
  type Arm,
  type Comparison,
  type Metric,
  type Plan,
  isInBrowsers,
  takesTurns,
  testsOf,
} from "../study/plan.js";
import type { CoreState } from "../system/core-states.js";
import { type ByCore, splitByCore } from "./by-core.js";
import { type BySpeed, splitBySpeed } from "./by-speed.js";
import type { CoreSamples } from "./core-samples.js";
import { Costs, type Weights } from "./costs.js";
import { type Doubt, doubtsAbout, isVoiding, namesOfDoubts } from "./doubts.js";
import { type Estimate, type Share, estimateMean, estimateShare, fromLogs } from "./statistics.js";
import { type Tail, whyNoPercentile } from "./tails.js";

export interface Effect
  extends Estimate, Omit<Comparison, "withArm" | "withoutArm" | "weights" | "kind"> {
  kind: Comparison["kind"] | "boot";
  host: string;
  engine: string;
  suite: string;
  /** Null for the whole suite. */
  test: string | null;
  metric: string;
  scoring: Plan["scoring"];
  /** On in both arms, and in neither `with` nor `without`. */
  held: string[];
  blocks: number;
  proof: Proof["proof"];
  /** Of the total's log ratio, for a step or interaction of the whole suite. */
  share: Share | null;
  bySpeed: BySpeed | null;
  /** Null where the core's state is not known. */
  byCore: ByCore | null;
  /** Given where the figures are those of one state, and not of all turns. */
  state?: CoreState;
  /** True for the figure of a suite that lacks some tests' files. */
  partial: boolean;
  /** The same comparison in CPU time, for a script or command that spends its time waiting. */
  cpuTime: Estimate | null;
  /** Why its figure may not be a mitigation's cost. With any, it passes no limit and joins no trend. */
  doubts: Doubt["name"][];
  /** Why there is no figure. */
  reason: string | null;
}

type Compared = Pick<Effect, "kind" | "mitigation" | "with" | "without">;

/** A plan has one for each kind, name and pair of mixes. */
export const isSameComparison = (one: Compared, other: Compared): boolean =>
  one.kind === other.kind &&
  one.mitigation === other.mitigation &&
  one.with.join() === other.with.join() &&
  one.without.join() === other.without.join();

/** What a step or a total costs, as against a check. */
export const isCost = (
  { kind, metric }: Pick<Effect, "kind" | "metric">,
  wanted = "time",
): boolean => metric === wanted && (kind === "step" || kind === "total");

/** The comparison that an effect came from. */
export function comparisonOf(plan: Plan, effect: Effect): Comparison {
  const isIts = (comparison: Comparison): boolean => isSameComparison(comparison, effect);
  return (plan.comparisons.find(isIts) ?? runningTotalsIn(plan).find(isIts)) as Comparison;
}

/** The same comparison's figure in time, for each test. */
export const byTestOf = ({ effects }: { effects: Effect[] }, effect: Effect): Effect[] =>
  effects.filter((each) => each.test && each.metric === "time" && isSameComparison(each, effect));

export const weightsOf = ({ weights, withArm, withoutArm }: Comparison): Weights =>
  weights ?? { [withArm]: 1, [withoutArm]: -1 };

const weakestFirst = ["contradicted", "unavailable", "unverified", "verified"];

export const weakestOf = <T extends Pick<Proof, "proof">>(proofs: T[]): T | undefined =>
  least(proofs, ({ proof }) => weakestFirst.indexOf(proof));

/** The weakest proof of what the arms differ in, or hold on. The control is the baseline's own command. */
function proofOf(proofs: Proof[], comparison: Comparison): Pick<Proof, "proof" | "evidence"> {
  const proofFor = (name: string): Proof | undefined =>
    proofs.find(({ mitigation }) => mitigation === name);
  const differences = addedBy(comparison).map(
    (name) => proofFor(name) ?? { proof: "unverified" as const, evidence: "" },
  );
  const own = proofFor(comparison.mitigation);
  const replaced = [...difference(comparison.without, comparison.with)].flatMap(
    (name) => proofFor(name) ?? [],
  );
  const held = proofs.filter(({ isHeld }) => isHeld && comparison.kind !== "control");
  const weakest = weakestOf([...(own ? [own] : differences), ...replaced, ...held]);
  return weakest ?? { proof: "verified", evidence: "" };
}

/** What one plan gave on one host, under one kernel. */
export interface Measured {
  plan: Plan;
  host: Host;
  proofs: Proof[];
  blocks: number;
  /** By metric, for those that have any sample. */
  costs: Map<string, Costs>;
  failures: EntryOf<"failure">[];
  core: CoreSamples;
  doubts: Doubt[];
  tails: Tail[];
  /** The tests that spend their time waiting. */
  waiting: string[];
}

export const costsIn = (
  { costs, blocks }: Pick<Measured, "costs" | "blocks">,
  metric = "time",
): Costs => costs.get(metric) ?? new Costs(blocks);

/** What survives a failure is not a fair sample, so it gives no figure. */
export function failureIn(
  failures: Measured["failures"],
  tests: string[],
  arms: string[],
): string | null {
  const failure = failures.find(({ test, arm }) => arms.includes(arm) && tests.includes(test));
  return failure ? `${failure.test} failed in the ${failure.arm} arm` : null;
}

/** Each comparison in the whole suite, and then in each test. */
export function effectsOf(
  measured: Measured,
  { name: metric, unit }: Metric,
  comparisons = measured.plan.comparisons,
): Effect[] {
  const { plan, host, proofs, failures, core, doubts, tails, waiting } = measured;
  const costs = costsIn(measured, metric);
  const allScores = facts.scores(plan);
  const isTime = metric === "time";
  const total = plan.comparisons.find(({ kind }) => kind === "total");
  const totalFailed = failures.some(({ arm }) => [total?.withArm, total?.withoutArm].includes(arm));
  const totalWeights = total && !totalFailed ? weightsOf(total) : undefined;
  const totals = totalWeights ? costs.contrast(allScores, totalWeights) : [];
  const controlTimes = costs.contrast(allScores, { control: 1 });
  const runs = isInBrowsers(plan) ? "loads" : "runs";
  const lack = costs.blocks === 0 ? "no block has finished" : `some ${runs} gave no ${metric}`;

  const effectOf = (comparison: Comparison, score: string | null): Effect => {
    const { kind, mitigation, among, without } = comparison;
    const weights = weightsOf(comparison);
    const [arms, tests] = [Object.keys(weights), testsOf(plan, score).map(({ name }) => name)];
    const { proof, evidence } = proofOf(proofs, comparison);
    const own = doubtsAbout(doubts, tests, arms, metric);
    let reason = failureIn(failures, tests, arms);
    if (own.some(isVoiding)) reason ??= "in doubt: the arms return different kinds of result";
    if (proof === "unavailable" || proof === "contradicted") reason = evidence;
    const [scores, family] = score ? [[score], allScores.length] : [allScores, 1];
    const byBlock = reason ? [] : costs.contrast(scores, weights);
    const values = byBlock.filter(Number.isFinite);
    // Blocks agree in a size because it hardly varies, and not by luck, so its variance has no floor.
    const estimate =
      reason || unit === "bytes"
        ? estimateMean(values, family)
        : costs.estimate(scores, weights, family, values);
    const hasShare = score === null && ["step", "interaction"].includes(kind) && reason === null;
    const isHeadline = score === null && isCost({ kind, metric });
    return {
      host: host.id,
      engine: plan.engine.name,
      suite: plan.suite,
      test: score,
      metric,
      scoring: plan.scoring,
      kind,
      mitigation,
      ...(among && { among }),
      with: comparison.with,
      without,
      held: facts.held(plan),
      ...fromLogs(estimate),
      blocks: values.length,
      proof,
      share:
        hasShare && [...byBlock, ...totals].every(Number.isFinite)
          ? estimateShare(byBlock, totals)
          : null,
      bySpeed: isHeadline && takesTurns(plan) ? splitBySpeed(byBlock, controlTimes) : null,
      byCore:
        isTime && !reason
          ? splitByCore(core, scores, weights, family, hasShare ? totalWeights : undefined)
          : null,
      partial: score === null && plan.missing !== undefined,
      cpuTime:
        isTime && !reason && tests.some((name) => waiting.includes(name))
          ? fromLogs(costsIn(measured, "cpu").estimate(scores, weights, family))
          : null,
      doubts: namesOfDoubts(own),
      reason:
        reason ?? (values.length === 0 ? (whyNoPercentile(tails, tests, metric) ?? lack) : null),
    };
  };

  return [null, ...allScores].flatMap((score) =>
    comparisons.map((comparison) => effectOf(comparison, score)),
  );
}

/** The mitigations that a step turns on, which for a set are its members. */
export const addedBy = (step: Pick<Comparison, "with" | "without">): string[] => [
  ...difference(step.with, step.without),
];

const isOnTop = ({ with: on, without }: Comparison): boolean =>
  without.length > 0 && without.every((name) => on.includes(name));

export function againstBaseline({ name, on }: Arm): Comparison {
  return {
    kind: "total",
    mitigation: "total",
    with: on,
    without: [],
    withArm: name,
    withoutArm: "baseline",
  };
}

/** A ladder's arms between its first step and its total, each against the baseline. */
export function runningTotalsIn({ comparisons, arms }: Plan): Comparison[] {
  const steps = comparisons.filter(({ kind }) => kind === "step");
  const total = comparisons.find(({ kind }) => kind === "total");
  const added = steps.flatMap(addedBy);
  return arms
    .filter(({ name, on }) => on.every((each) => added.includes(each)) && name !== total?.withArm)
    .filter(({ name }) => steps.some((step) => step.withArm === name && isOnTop(step)))
    .map(againstBaseline);
}
