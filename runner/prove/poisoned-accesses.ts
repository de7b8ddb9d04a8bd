import { memoise } from "../support/memoise.js";
import { listingUpTo } from "./instructions.js";
import { type Cell, type Observation, cellObserver, stateOf } from "./observer.js";
import { type ObjectAccess, findObjectAccesses } from "./poison-flow.js";
import { traceProbes } from "./probes.js";
import { ownSteps } from "./trace.js";

/** The engine tests take every probe. */
const probesBeforeTiming = ["Field read", "Field write", "Field read, polymorphic"];

type GuardedCell = Cell<ObjectAccess>;

/** Traces the named probes of in-engine/guards.js, or all of them. */
export async function traceGuards(argv: string[], probes: string[] = []): Promise<GuardedCell[]> {
  const cells = await traceProbes(argv, ["guards.js"], probes);
  return cells.map(({ probe, tier, reached, first, second }) => {
    const accesses = findObjectAccesses(ownSteps(first), ownSteps(second));
    const field = accesses.find(({ needs }) => needs === "map");
    return { probe, tier, reached, accesses, excerpt: listingUpTo(first.steps, field?.pc) };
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

const sample = memoise((argv: string[]) => traceGuards(argv, probesBeforeTiming));

export const poisonedAccesses = cellObserver(
  sample,
  stateOfGuards,
  "took their object from a cmov on its guard's flags",
);

export const detachedPoison = cellObserver(
  sample,
  (cell) => stateOfGuards(cell, ({ followsCmov, isPoisoned }) => followsCmov && !isPoisoned),
  "followed a cmov that they did not use",
);
