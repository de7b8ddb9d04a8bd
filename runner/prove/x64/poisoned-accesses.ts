import { memoise } from "../../system/memoise.js";
import { type Cell, type Observation, type Observer, cellObserver, stateOf } from "../observer.js";
import { traceProbes } from "../probes.js";
import { listingUpTo } from "./instructions.js";
import { type ObjectAccess, findObjectAccesses } from "./poison-flow.js";
import { type Step, type Trace, fileAt, ownSteps } from "./trace.js";

/** The engine tests take every probe. */
const probesBeforeTiming = ["Field read", "Field write", "Field read, polymorphic", "Element read"];

type GuardedCell = Cell<ObjectAccess>;

/** Traces the named probes of in-engine/guards.js and wasm-casts.js, or all of them. */
export async function traceGuards(argv: string[], probes: string[] = []): Promise<GuardedCell[]> {
  const cells = await traceProbes(argv, ["guards.js", "wasm-casts.js"], probes);
  return cells.map(({ probe, tier, reached, first, second }) => {
    // The builtin that calls into Wasm has guards of its own, and allocates at addresses that differ.
    const stepsOf = (traced: Trace): Step[] =>
      ownSteps(traced).filter(({ pc }) => !/Liftoff|Wasm/.test(tier) || fileAt(traced, pc) === "");
    const accesses = findObjectAccesses(stepsOf(first), stepsOf(second));
    const field = accesses.find(({ needs }) => needs === "map");
    const excerpt = listingUpTo(first.steps, field?.pc, field?.poisoned === "value" ? 2 : 0);
    return { probe, tier, reached, accesses, excerpt };
  });
}

type Quality = (access: ObjectAccess) => boolean;

export function stateOfGuards(
  { reached, accesses }: GuardedCell,
  has: Quality = ({ poisoned }) => poisoned !== undefined,
): Observation["state"] {
  // Loads of the map alone would leave the map's own guard untried.
  const isWhole = reached && accesses.some(({ needs }) => needs === "map");
  return isWhole ? stateOf(accesses.map(has)) : "unclear";
}

/** Whether a field was loaded ahead of its guard, as load poisoning alone allows. */
export const loadsAhead = ({ accesses }: GuardedCell): boolean =>
  accesses.some(({ needs, poisoned }) => needs === "map" && poisoned === "value");

const sample = memoise((argv: string[]) => traceGuards(argv, probesBeforeTiming));

/** The two kinds of poisoning differ in some accesses only, so each is told from the whole sample. */
function poisoningThat(shouldLoadAhead: boolean, claim: string): Observer {
  const ofEitherKind = cellObserver(sample, stateOfGuards, claim);
  return {
    async observe(argv) {
      const seen = await ofEitherKind.observe(argv);
      if (seen.state !== "on") return seen;
      const cells = await sample(argv);
      // Without Turbofan, the probes' code is the same for both.
      if (!cells.some(({ tier }) => tier === "Turbofan")) return seen;
      const ahead = cells.filter(loadsAhead).length;
      const count = `${ahead} of ${cells.length} traced accesses poisoned the value that they loaded`;
      if (ahead > 0 !== shouldLoadAhead) return { ...seen, state: "off", evidence: count };
      return shouldLoadAhead ? { ...seen, evidence: `${seen.evidence}, and ${count}` } : seen;
    },
  };
}

export const poisonedAccesses = poisoningThat(
  false,
  "took their object from a cmov on its guard's flags",
);

export const poisonedLoads = poisoningThat(true, "depended on a cmov on their guard's flags");

export const detachedPoison = cellObserver(
  sample,
  (cell) => stateOfGuards(cell, ({ hasCmov, poisoned }) => hasCmov && !poisoned),
  "had a cmov that they did not use",
);
