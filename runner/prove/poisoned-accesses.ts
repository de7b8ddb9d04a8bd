import { type Observation, type Observer, shared, stateOf, summarise } from "./observer.js";
import { type ObjectAccess, findObjectAccesses } from "./poison-flow.js";
import { traceProbes } from "./probes.js";

/** The engine tests take every probe. */
const probesBeforeTiming = ["Field read", "Field write", "Field read, polymorphic"];

/** What one kind of guarded access did in one tier. */
export interface GuardedCell {
  probe: string;
  tier: string;
  reached: boolean;
  accesses: ObjectAccess[];
}

/** Traces the named probes of in-engine/guards.js, or all of them. */
export async function traceGuards(argv: string[], probes: string[] = []): Promise<GuardedCell[]> {
  const cells = await traceProbes(argv, ["guards.js"], probes);
  return cells.map(({ probe, tier, reached, first, second }) => {
    return { probe, tier, reached, accesses: findObjectAccesses(first.steps, second.steps) };
  });
}

type Quality = (access: ObjectAccess) => boolean;

export function stateOfGuards(
  { reached, accesses }: GuardedCell,
  has: Quality = ({ isPoisoned }) => isPoisoned,
): Observation["state"] {
  // Loads of the map alone would leave the map's own guard untried.
  const isWhole = reached && accesses.some(({ needs }) => needs === "map");
  return isWhole ? stateOf(accesses.map(has)) : "unclear";
}

const sample = shared((argv) => traceGuards(argv, probesBeforeTiming));

function observerOf(claim: string, has?: Quality): Observer {
  return {
    async observe(argv) {
      const cells = await sample(argv);
      return summarise(
        cells.map((cell) => ({ ...cell, state: stateOfGuards(cell, has) })),
        claim,
      );
    },
  };
}

export const poisonedAccesses = observerOf("took their object from a cmov on its guard's flags");

export const detachedPoison = observerOf(
  "followed a cmov that they did not use",
  ({ followsCmov, isPoisoned }) => followsCmov && !isPoisoned,
);
