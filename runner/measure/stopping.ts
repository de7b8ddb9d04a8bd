import { max, mean, sum } from "d3-array";
import { analyse, fewestSoundBlocks, headlineEffects } from "../analyse/results.js";
import { kernelOf } from "../records/kernel.js";
import { type Host, type RecordFile, type StoppingRule, entriesOf } from "../records/format.js";

export function secondsPerBlock(history: RecordFile[]): number | undefined {
  return mean(entriesOf("block-end", history), ({ seconds }) => seconds);
}

/** Half the width of the widest interval that counts. */
export function precisionOf(history: RecordFile[]): number | undefined {
  const effects = analyse(history).flatMap(headlineEffects);
  return max(effects, ({ low, high }) => ((high ?? NaN) - (low ?? NaN)) / 2);
}

/** The sittings that count towards the rule, for a host as it is booted now. */
export function countedFor(
  { perBoot }: StoppingRule,
  now: Host,
  files: RecordFile[],
): RecordFile[] {
  return files.filter(
    ({ sitting: { host } }) =>
      host.id === now.id &&
      (perBoot ? host.bootId === now.bootId : kernelOf(host) === kernelOf(now)),
  );
}

function blocksForPrecision(precision: number, history: RecordFile[], done: number): number {
  if (done < fewestSoundBlocks) return fewestSoundBlocks - done;
  const widest = precisionOf(history) ?? 0;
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
