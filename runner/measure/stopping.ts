import { max, mean, sum } from "d3-array";
import { analyse, fewestSoundBlocks, headlineEffects } from "../analyse/results.js";
import { type RecordFile, entriesOf } from "../records/format.js";

/** A study stops when it meets any of these. None may depend on where an interval lies. */
export interface StoppingRule {
  blocks?: number;
  /** Seconds, over all sittings on this host. */
  budget?: number;
  /** Half the width of the widest interval, as a fraction. */
  precision?: number;
}

export function secondsPerBlock(history: RecordFile[]): number | undefined {
  return mean(entriesOf("block-end", history), ({ seconds }) => seconds);
}

function blocksForPrecision(precision: number, history: RecordFile[], done: number): number {
  if (done < fewestSoundBlocks) return fewestSoundBlocks - done;
  const effects = analyse(history).flatMap(headlineEffects);
  const widest = max(effects, ({ low, high }) => ((high ?? NaN) - (low ?? NaN)) / 2) ?? 0;
  // Stopping at the first narrow interval favours those that are too narrow. This allowance for a
  // lucky spread restores the coverage.
  const allowance = 1 + 2 / Math.sqrt(done);
  return Math.ceil(done * allowance * (widest / precision) ** 2) - done;
}

/** How many more blocks the rule is expected to need. With none, the study is finished. */
export function blocksLeft(
  { blocks = Infinity, budget = Infinity, precision }: StoppingRule,
  history: RecordFile[],
  expectedSeconds = secondsPerBlock(history) ?? budget,
): number {
  const finished = entriesOf("block-end", history);
  const done = finished.length;
  const spent = sum(finished, ({ seconds }) => seconds);
  const affordable = budget === Infinity ? budget : Math.floor((budget - spent) / expectedSeconds);
  const needed = precision ? blocksForPrecision(precision, history, done) : Infinity;
  return Math.max(Math.min(blocks - done, affordable, needed), done === 0 ? 1 : 0);
}
