import { max, mean, sum } from "d3-array";
import { inState } from "../analyse/by-core.js";
import { analyse, fewestSoundBlocks, headlineEffects } from "../analyse/results.js";
import { type Host, type RecordFile, entriesOf } from "../records/format.js";
import { kernelOf } from "../records/kernel.js";
import type { StoppingRule } from "../study/stopping-rule.js";
import type { CoreState } from "../system/core-states.js";

export function secondsPerBlock(history: RecordFile[]): number | undefined {
  return mean(entriesOf("block-end", history), ({ seconds }) => seconds);
}

/** A state that has given no figure by then is taken to be too rare on this host. */
const mostBlocksWithoutState = 40;

/** Half the width of the widest interval that counts. It is infinite while the state lacks one. */
export function precisionOf(history: RecordFile[], state?: CoreState): number | undefined {
  const effects = analyse(history).flatMap(headlineEffects);
  return max(
    effects.filter(({ low }) => low !== null).map((effect) => inState(effect, state)),
    ({ low, high }) => ((high ?? Infinity) - (low ?? 0)) / 2,
  );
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

function blocksForPrecision(
  precision: number,
  history: RecordFile[],
  done: number,
  state?: CoreState,
): number {
  if (done < fewestSoundBlocks) return fewestSoundBlocks - done;
  const widest = precisionOf(history, state) ?? 0;
  if (widest === Infinity) return mostBlocksWithoutState - done;
  // Stopping at the first narrow interval favours those that are too narrow. This allowance for a
  // lucky spread restores the coverage.
  const allowance = 1 + 2 / Math.sqrt(done);
  return Math.ceil(done * allowance * (widest / precision) ** 2) - done;
}

/** How many more blocks the rule is expected to need. With none, the study is finished. */
export function blocksLeft(
  { blocks = Infinity, budget = Infinity, precision, core }: StoppingRule,
  history: RecordFile[],
  expectedSeconds = secondsPerBlock(history) ?? budget,
): number {
  const finished = entriesOf("block-end", history);
  const done = finished.length;
  const spent = sum(finished, ({ seconds }) => seconds);
  const affordable = budget === Infinity ? budget : Math.floor((budget - spent) / expectedSeconds);
  const needed = precision ? blocksForPrecision(precision, history, done, core) : Infinity;
  return Math.max(Math.min(blocks - done, affordable, needed), done === 0 ? 1 : 0);
}
