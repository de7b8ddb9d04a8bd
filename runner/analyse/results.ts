import { group, groups } from "d3-array";
import { isAnonymous, withAnonymousKernel } from "../records/anonymise.js";
import {
  type EntryOf,
  type Host,
  type Plan,
  type Proof,
  type RecordFile,
  entriesOf,
} from "../records/format.js";
import { kernelOf } from "../records/kernel.js";
import { merged } from "../records/merge.js";
import { type BlockCosts, type Samples, costsOfFinishedBlocks, metricsOf } from "./costs.js";
import { type Effect, effectsOf, weakestOf } from "./effects.js";
import { type Level, levelsOf } from "./levels.js";
import { type SiteCost, siteCostsOf } from "./per-site.js";
import { type BesidePublished, besidePublished } from "./published.js";

export const fewestSoundBlocks = 10;

/** What one plan gave on one host, under one kernel. Nothing is pooled across results. */
export interface Result {
  planHash: string;
  plan: Plan;
  host: Host;
  proofs: Proof[];
  blocks: number;
  effects: Effect[];
  levels: Level[];
  siteCosts: SiteCost[];
  published: BesidePublished | null;
  failures: EntryOf<"failure">[];
  warnings: string[];
  /** The blocks' times, by the id of their boot. */
  boots: Map<string | null, BlockCosts[]>;
  /** What spectax was last given. */
  arguments?: string[];
}

/** The times of the whole suite's steps and total, which stopping rules and limits look at. */
export const headlineEffects = ({ effects }: Result): Effect[] =>
  effects.filter(
    ({ test, kind, metric }) =>
      test === null && metric === "time" && (kind === "step" || kind === "total"),
  );

function warningsFor(files: RecordFile[], effects: Effect[], blocks: number): string[] {
  const control = effects.find(({ kind, test }) => kind === "control" && test === null);
  const setUps = files.map(({ sitting: { host } }) =>
    JSON.stringify([host.cpu.microcode, host.governor, host.smt]),
  );
  return [
    blocks < fewestSoundBlocks &&
      `With fewer than ${fewestSoundBlocks} blocks, the intervals are rough. Add some with --blocks.`,
    ((control?.low ?? 0) > 0 || (control?.high ?? 0) < 0) &&
      "The control's interval excludes zero. One in twenty does by chance; if more blocks do " +
        "not cure it, something on the machine favours one process.",
    new Set(setUps).size > 1 &&
      "The microcode, the governor or SMT changed between sittings. Start afresh to measure " +
        "one configuration.",
    ...new Set(files.flatMap(({ sitting }) => sitting.hazards ?? [])),
  ].filter((warning) => warning !== false);
}

/** A later proof does not vouch for the blocks of a sitting that had a weaker one. */
function proofsOver(files: RecordFile[]): Proof[] {
  const measured = files.filter((file) => entriesOf("block-end", [file]).length > 0);
  const counted = measured.length > 0 ? measured.toReversed() : files.slice(-1);
  return groups(
    counted.flatMap(({ sitting }) => sitting.proofs),
    ({ mitigation }) => mitigation,
  ).map(([, proofs]) => weakestOf(proofs) as Proof);
}

function resultOf(files: RecordFile[]): Result {
  const sitting = { ...(files.at(-1) as RecordFile).sitting, proofs: proofsOver(files) };
  const { planHash, plan, host, proofs } = sitting;
  const failures = entriesOf("failure", files);
  const samplesOf = (metric: string): Samples => {
    return { plan, metric, failures, blocks: costsOfFinishedBlocks(files, metric) };
  };
  const time = samplesOf("time");
  const samples = metricsOf(plan).map((metric) => (metric === "time" ? time : samplesOf(metric)));
  const effects = samples.flatMap((each) => effectsOf(sitting, each));
  const bootIds = files.flatMap((file) =>
    entriesOf("block-end", [file]).map(() => file.sitting.host.bootId),
  );
  const blocks = bootIds.length;
  return {
    planHash,
    plan,
    host,
    proofs,
    blocks,
    effects,
    levels: samples.flatMap(levelsOf),
    siteCosts: samples.flatMap(siteCostsOf),
    published: besidePublished(host, time),
    failures,
    warnings: warningsFor(files, effects, blocks),
    boots: group(time.blocks, (_, n) => bootIds[n] ?? null),
    arguments: sitting.arguments,
  };
}

/** Otherwise a machine's own records and its shared ones would seem to be of two kernels. */
function withKernelsAlike(records: RecordFile[]): RecordFile[] {
  const hosts = records.map(({ sitting }) => sitting.host);
  const shared = new Set(hosts.filter(isAnonymous).map(({ id }) => id));
  return records.map((file) => {
    const { host } = file.sitting;
    if (!shared.has(host.id)) return file;
    return { ...file, sitting: { ...file.sitting, host: withAnonymousKernel(host) } };
  });
}

export function analyse(records: RecordFile[]): Result[] {
  const keyOf = ({ sitting: { planHash, host } }: RecordFile): string =>
    `${planHash} ${host.id} ${kernelOf(host)}`;
  return groups(merged(withKernelsAlike(records)), keyOf).map(([, files]) => resultOf(files));
}
