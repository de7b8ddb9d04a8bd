// Puts together records that may have been copied about.

import { groups, max, min, sort } from "d3-array";
import { type RecordFile, entriesOf } from "./format.js";

/** Of one host, and one boot. */
type Boot = RecordFile[];

/** A clock may be wrong by this much just after a boot. */
const slackMs = 60_000;

function spanOf(boot: Boot): [number, number] {
  const start = min(boot, ({ sitting }) => Date.parse(sitting.started)) ?? NaN;
  return [start, max(entriesOf("block-end", boot), ({ ended }) => Date.parse(ended)) ?? start];
}

/** Clones share all that makes a host's id. But one machine is never in two boots at once. */
function apartFromClones(id: string, files: RecordFile[]): RecordFile[] {
  const busyUntil: number[] = [];
  return groups(files, ({ sitting }) => sitting.host.bootId).flatMap(([, boot]) => {
    const [start, end] = spanOf(boot);
    const free = busyUntil.findIndex((until) => !(until > start + slackMs));
    const machine = free < 0 ? busyUntil.length : free;
    busyUntil[machine] = end;
    if (machine === 0) return boot;
    return boot.map(({ sitting, ...rest }) => {
      const host = { ...sitting.host, id: `${id}-${machine + 1}` };
      return { ...rest, sitting: { ...sitting, host } };
    });
  });
}

/** Each sitting once, oldest first, whatever the order given. */
export function merged(records: RecordFile[]): RecordFile[] {
  const inOrder = (files: Iterable<RecordFile>): RecordFile[] =>
    sort(files, ({ sitting }) => sitting.id);
  // Of two copies of one sitting, the longer comes last and wins.
  const copies = sort(records, ({ entries }) => entries.length);
  const distinct = new Map(copies.map((file) => [file.sitting.id, file]));
  const byHost = groups(inOrder(distinct.values()), ({ sitting }) => sitting.host.id);
  return inOrder(byHost.flatMap(([id, files]) => apartFromClones(id, files)));
}
