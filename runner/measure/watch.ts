// What watches over the turns on a pinned CPU.

import { fullWidthOf } from "../analyse/microarchitecture.js";
import type { CoreState, Host } from "../records/format.js";
import type { Limits } from "../system/child.js";
import { CoreProbe } from "./core-probe.js";
import { procHasOurPids } from "../system/process-tree.js";
import { Turnstile } from "./turnstile.js";

export interface Watch {
  probe?: CoreProbe;
  turnstile?: Turnstile;
  findsStalls?: boolean;
}

export interface Watched {
  /** Null if nothing is pinned. */
  cpu: number | null;
  host: Host;
  limits: Limits;
  aim?: CoreState;
}

export async function withWatch<T>(
  { cpu, host, limits, aim }: Watched,
  use: (watch: Watch) => Promise<T>,
): Promise<T> {
  if (cpu === null) return use({});
  const probe =
    process.arch === "x64" ? await CoreProbe.on(cpu, limits, fullWidthOf(host.cpu)) : undefined;
  try {
    const turnstile = new Turnstile(probe, aim);
    return await use({ probe, turnstile, findsStalls: procHasOurPids() });
  } finally {
    probe?.kill();
  }
}
