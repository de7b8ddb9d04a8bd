// What watches over the turns on a pinned CPU.

import type { CoreState } from "../system/core-states.js";
import type { Limits } from "../system/fault.js";
import { procHasOurPids } from "../system/process-tree.js";
import { CoreProbe } from "./core-probe.js";
import { Turnstile } from "./hooks/turnstile.js";

export interface Watch {
  probe?: CoreProbe;
  turnstile?: Turnstile;
  findsStalls?: boolean;
}

export interface Watched {
  /** Null if nothing is pinned. */
  cpu: number | null;
  /** What the probe reads on this CPU while the core is alone, if that is known. */
  knownLevel?: number;
  limits: Limits;
  aim?: CoreState;
  hasTenants?: boolean;
}

export async function withWatch<T>(
  { cpu, knownLevel, limits, aim, hasTenants }: Watched,
  use: (watch: Watch) => Promise<T>,
): Promise<T> {
  const findsStalls = procHasOurPids();
  // Each of the probe's readings would cost a tenant that has its own process two more flushes.
  if (cpu === null || hasTenants) return use({ findsStalls });
  const probe = process.arch === "x64" ? await CoreProbe.on(cpu, limits, knownLevel) : undefined;
  try {
    return await use({ probe, turnstile: new Turnstile(probe, aim), findsStalls });
  } finally {
    probe?.kill();
  }
}
