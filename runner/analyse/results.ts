import { groups, sort } from "d3-array";
import {
  type EntryOf,
  type Host,
  type Plan,
  type Proof,
  type RecordFile,
  entriesOf,
} from "../records/format.js";
import { metricsOf } from "./costs.js";
import { type Effect, effectsOf } from "./effects.js";
import { type Level, levelsOf } from "./levels.js";
import { type SiteCost, siteCostsOf } from "./per-site.js";
import { type BesidePublished, besidePublished } from "./published.js";

export const fewestSoundBlocks = 10;

/** What one plan gave on one host. Nothing is pooled across results. */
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
    JSON.stringify([host.kernel, host.commandLine, host.cpu.microcode, host.governor, host.smt]),
  );
  return [
    blocks < fewestSoundBlocks &&
      `With fewer than ${fewestSoundBlocks} blocks, the intervals are rough. Add some with --blocks.`,
    ((control?.low ?? 0) > 0 || (control?.high ?? 0) < 0) &&
      "The control's interval excludes zero. One in twenty does by chance; if more blocks do " +
        "not cure it, something on the machine favours one process.",
    new Set(setUps).size > 1 &&
      "The kernel, its command line, the microcode, the governor or SMT changed between " +
        "sittings. Start afresh to measure one configuration.",
    ...new Set(files.flatMap(({ sitting }) => sitting.hazards ?? [])),
  ].filter((warning) => warning !== false);
}

export function analyse(records: RecordFile[]): Result[] {
  // Of two copies of one sitting, the longer comes last and wins.
  const copies = sort(records, ({ entries }) => entries.length);
  const distinct = new Map(copies.map((file) => [file.sitting.id, file]));
  const inOrder = sort(distinct.values(), ({ sitting }) => sitting.id);

  return groups(inOrder, ({ sitting }) => `${sitting.planHash} ${sitting.host.id}`).map(
    ([, files]) => {
      const { sitting } = files.at(-1) as RecordFile;
      const { planHash, plan, host, proofs } = sitting;
      const metrics = metricsOf(plan);
      const effects = metrics.flatMap((metric) => effectsOf(sitting, files, metric));
      const blocks = entriesOf("block-end", files).length;
      const failures = entriesOf("failure", files);
      const warnings = warningsFor(files, effects, blocks);
      const levels = metrics.flatMap((metric) => levelsOf(plan, files, metric));
      const siteCosts = metrics.flatMap((metric) => siteCostsOf(plan, files, metric));
      const published = besidePublished(sitting, files);
      const figures = { effects, levels, siteCosts, published };
      return { planHash, plan, host, proofs, blocks, ...figures, failures, warnings };
    },
  );
}
