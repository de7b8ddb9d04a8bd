import { groups, sort } from "d3-array";
import { isAnonymous, withAnonymousKernel } from "../records/anonymise.js";
import {
  type Entry,
  type EntryOf,
  type Proof,
  type RecordFile,
  type Sensitivity,
  type Sitting,
  entriesOf,
  leastWaiting,
} from "../records/format.js";
import { identitiesIn } from "../records/identity.js";
import { kernelOf } from "../records/kernel.js";
import { merged } from "../records/merge.js";
import { ownSittingsIn } from "../records/reference.js";
import { finishedBlocksOf } from "../records/samples.js";
import { facts } from "../study/facts.js";
import { type Metric, type Plan, listedMetricsOf } from "../study/plan.js";
import type { CoreState } from "../system/core-states.js";
import type { Hazard } from "../system/hazard.js";
import type { Version } from "../system/version.js";
import { type Bridge, bridgesOf, isOfBridge } from "./bridges.js";
import { inState } from "./by-core.js";
import { type Printed, printedLinesIn } from "./commands.js";
import { type CoreSamples, coreSamplesOf } from "./core-samples.js";
import { type Costs, costsOf } from "./costs.js";
import { type Doubt, doubtsIn, sensitivityIn } from "./doubts.js";
import { editionOf } from "./edition.js";
import {
  type Effect,
  type Measured,
  effectsOf,
  isCost,
  runningTotalsIn,
  weakestOf,
} from "./effects.js";
import { type Footprint, footprintsOf, withSameFiles } from "./footprints.js";
import { type Level, levelsOf } from "./levels.js";
import { type SiteCost, siteCostsOf } from "./per-site.js";
import { type BesidePublished, besidePublished } from "./published.js";
import { type Selection, selectorOf } from "./selection.js";
import { fewestSoundBlocks } from "./statistics.js";
import { tailsIn } from "./tails.js";
import { type PageTraffic, trafficIn } from "./traffic.js";

/** Only a doubt says that a figure may be wrong. */
export type Warning = Doubt | { name: "few-blocks" | "uneven-control" } | Hazard;

/** All that follows from what was measured. Nothing is pooled across results. */
export interface Result extends Measured {
  planHash: string;
  /** The name of the whole workload's. */
  edition: string;
  effects: Effect[];
  /** The same, in the metrics that are shown beside the others. */
  asides: Effect[];
  /** In time, for the suite and for each test. */
  runningTotals: Effect[];
  levels: Level[];
  footprints: Footprint[];
  traffic: PageTraffic[];
  /** The first line in which a command printed its figure. */
  printed?: Printed;
  siteCosts: SiteCost[];
  published: BesidePublished | null;
  stalls: EntryOf<"stall">[];
  /** The state of the core that its summary is of. Null for all turns. */
  state: CoreState | null;
  /** Some of it is not from the reference records. */
  isOwn: boolean;
  /** All that the records hold, whatever a reader has chosen of them. */
  bridges: Bridge[];
  /** The same for each of its sittings, where several have enough blocks to stand alone. */
  sittings?: Result[];
  sensitivity: Sensitivity[];
  /** The doubts come first among them. */
  warnings: Warning[];
  /** Its first sitting's id, and when that began. */
  id: string;
  started: string;
  /** In the order of the costs' blocks. */
  blockEnds: (EntryOf<"block-end"> & { sitting: string; boot: string | null })[];
  /** What spectax was last given. */
  arguments?: string[];
  /** Each spectax that measured some of its blocks, the latest last. Null for one that did not say. */
  versions: (Version | null)[];
}

/** The times of the whole suite's steps and total, which stopping rules and limits look at. */
export const headlineEffects = ({ effects, state }: Result): Effect[] =>
  effects
    .filter((effect) => effect.test === null && isCost(effect))
    .map((effect) => inState(effect, state));

/** The core alone, unless the study aimed at the other state. But not one that was too rare. */
function leadingState({ stop }: Sitting, effects: Effect[]): CoreState | null {
  const state = stop?.core ?? "alone";
  const times = effects.filter(({ metric }) => metric === "time");
  const whole = times.filter(({ test, overhead }) => test === null && overhead !== null);
  const isMet = ({ low, byCore }: Effect): boolean => {
    const own = byCore?.[state];
    return Boolean(own) && (own?.low !== null || low === null);
  };
  return whole.length > 0 && whole.every(isMet) ? state : null;
}

/** What the other records add to a result. */
interface Context {
  ownSittings: Set<string>;
  bridges: Bridge[];
  /** Of the sittings that it is one of. */
  wider?: CoreSamples;
}

function warningsFor(
  files: RecordFile[],
  { doubts, blocks }: Measured,
  shown: Effect[],
): Warning[] {
  const control = shown.find(({ kind, test }) => kind === "control" && test === null);
  const isUneven = (control?.low ?? 0) > 0 || (control?.high ?? 0) < 0;
  const isDoubt = (name: string): boolean => doubts.some((doubt) => doubt.name === name);
  const hazards = files
    .flatMap(({ sitting }) => sitting.hazards)
    .filter((hazard) => !isDoubt(hazard.name));
  const warnings: (Warning | false)[] = [
    ...doubts,
    blocks < fewestSoundBlocks && { name: "few-blocks" },
    isUneven && !isDoubt("biased-control") && { name: "uneven-control" },
    ...new Map(hazards.map((hazard) => [JSON.stringify(hazard), hazard])).values(),
  ];
  return warnings.filter((warning) => warning !== false);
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

function versionsIn(files: RecordFile[]): Result["versions"] {
  const all = files
    .filter((file) => entriesOf("block-end", [file]).length > 0)
    .map(({ sitting }) => sitting.spectax ?? null);
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

function costsByMetric(plan: Plan, blocks: Entry[][]): Map<string, Costs> {
  const costs = costsOf(blocks.map((block) => withSameFiles(plan, block)));
  // The runs that lack a metric may be the slowest, so the others are no fair sample of it.
  for (const own of listedMetricsOf(plan).flatMap((metric) => costs.get(metric) ?? [])) {
    for (const score of facts.scores(plan)) {
      for (const { name } of plan.arms) {
        const column = own.column(score, name);
        const times = costs.get("time")?.column(score, name) ?? [];
        if (times.some((time, n) => Number.isFinite(time) && Number.isNaN(column[n])))
          column.fill(NaN);
      }
    }
  }
  return costs;
}

function resultOf(files: RecordFile[], { ownSittings, bridges, wider }: Context): Result {
  const { sitting } = files.at(-1) as RecordFile;
  const { plan, host } = sitting;
  const { planHash, id, started } = (files[0] as RecordFile).sitting;
  const finished = finishedBlocksOf(files);
  const sampled = { blocks: finished.length, costs: costsByMetric(plan, finished) };
  const traffic = trafficIn(finished);
  const sensitivity = sensitivityIn(files);
  const waits = sensitivity.filter(({ waiting }) => Number(waiting) >= leastWaiting);
  const measured: Measured = {
    ...{ plan, host, ...sampled },
    proofs: proofsOver(files),
    failures: entriesOf("failure", files),
    core: coreSamplesOf(files, { wider }),
    doubts: doubtsIn(files, finished, sampled.costs, traffic),
    tails: tailsIn(finished),
    waiting: plan.timing === "printed" ? [] : waits.map(({ test }) => test),
  };
  const listed = plan.metrics.filter(({ isAside }) => !isAside);
  const asides = plan.metrics.filter(({ name, isAside }) => isAside && sampled.costs.has(name));
  const sizes = asides.filter(({ unit }) => unit === "bytes");
  const effects = listed.flatMap((metric) => effectsOf(measured, metric));
  const state = leadingState(sitting, effects);
  return {
    ...measured,
    planHash,
    edition: editionOf(plan).name,
    effects,
    asides: asides.flatMap((metric) => effectsOf(measured, metric)),
    runningTotals: effectsOf(measured, listed[0] as Metric, runningTotalsIn(plan)),
    levels: listed.flatMap((metric) => levelsOf(measured, metric)),
    footprints: sizes.flatMap((metric) => footprintsOf(measured, metric)),
    traffic,
    printed: printedLinesIn(files)[0],
    siteCosts: listed.flatMap((metric) => siteCostsOf(measured, metric)),
    published: besidePublished(measured),
    stalls: entriesOf("stall", files),
    state,
    isOwn: files.some((file) => ownSittings.has(file.sitting.id)),
    bridges,
    sensitivity,
    warnings: warningsFor(
      files,
      measured,
      effects.map((effect) => inState(effect, state)),
    ),
    id,
    started,
    blockEnds: files.flatMap((file) => {
      const place = { sitting: file.sitting.id, boot: file.sitting.host.bootId };
      return entriesOf("block-end", [file]).map((end) => ({ ...end, ...place }));
    }),
    arguments: sitting.arguments,
    versions: versionsIn(files),
  };
}

/** A brief sitting, such as one that was interrupted, goes with its neighbour. */
function soundSittingsIn(files: RecordFile[]): RecordFile[][] {
  const isSound = (some: RecordFile[] = []): boolean =>
    entriesOf("block-end", some).length >= fewestSoundBlocks;
  const sittings: RecordFile[][] = [];
  for (const [n, file] of files.entries()) {
    if (n === 0 || (isSound(sittings.at(-1)) && isSound(files.slice(n)))) sittings.push([]);
    sittings.at(-1)?.push(file);
  }
  return sittings;
}

function resultWithSittings(files: RecordFile[], context: Context): Result {
  const whole = resultOf(files, context);
  const sittings = groups(files, ({ sitting }) => context.ownSittings.has(sitting.id)).flatMap(
    ([, own]) => soundSittingsIn(own),
  );
  if (sittings.length === 1) return whole;
  const within = { ...context, wider: whole.core };
  return { ...whole, sittings: sittings.map((own) => resultOf(own, within)) };
}

export const sittingsOf = (result: Result): Result[] => result.sittings ?? [result];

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

/** The sittings of each plan, on each host and kernel. */
function poolsOf(records: RecordFile[]): RecordFile[][] {
  const identityOf = identitiesIn(records);
  const keyOf = (file: RecordFile): string => {
    const { host, plan } = file.sitting;
    // Anonymising renames a recording's pages.
    return `${identityOf(file)} ${host.id} ${kernelOf(host)} ${plan.recording && plan.tests[0]?.name}`;
  };
  return groups(merged(withKernelsAlike(records)), keyOf).map(([, files]) => files);
}

/** Takes one machine's records at a time, so that a fleet's need not all be in memory. */
export function analyseByMachine(
  machines: Iterable<RecordFile[]>,
  plans: Plan[],
  selection: Selection = {},
): Result[] {
  const select = selectorOf(plans, selection);
  const results: Result[] = [];
  const ofBridges: Result[] = [];
  const bridges: Bridge[] = [];
  for (const records of machines) {
    const context = { ownSittings: ownSittingsIn(records), bridges };
    for (const files of poolsOf(records)) {
      const chosen = select(files);
      if (isOfBridge(files)) ofBridges.push(resultOf(files, context));
      if (chosen) results.push(resultWithSittings(chosen, context));
    }
  }
  bridges.push(...bridgesOf(sort(ofBridges, ({ id }) => id)));
  return sort(results, ({ id }) => id);
}

export function analyse(records: RecordFile[], selection?: Selection): Result[] {
  const plans = records.map(({ sitting }) => sitting.plan);
  return analyseByMachine([records], plans, selection);
}
