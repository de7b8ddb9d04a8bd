import { type Access, findAccesses } from "./mask-flow.js";
import { type Observation, type Observer, shared, stateOf, summarise } from "./observer.js";
import { traceProbes } from "./probes.js";
import { fileAt } from "./trace.js";

/** One of each family of sites. The engine tests take every probe. */
const probesBeforeTiming = [
  "Array read",
  "Typed array write",
  "String `charCodeAt`",
  "`array.get`",
];

/** What one kind of access did in one tier. */
export interface Cell {
  probe: string;
  tier: string;
  reached: boolean;
  accesses: (Access & { file: string })[];
}

/** Traces the named probes of in-engine/accesses.js and wasm-accesses.js, or all of them. */
export async function traceAccesses(argv: string[], probes: string[] = []): Promise<Cell[]> {
  const cells = await traceProbes(argv, ["accesses.js", "wasm-accesses.js"], probes);
  return cells.map(({ probe, tier, reached, distance, first, second }) => {
    const accesses = findAccesses(first.steps, second.steps, BigInt(distance)).map((access) => {
      return { ...access, file: fileAt(first, access.pc) };
    });
    return { probe, tier, reached, accesses };
  });
}

type Quality = (access: Access) => boolean;

const isMasked: Quality = ({ mask }) => mask !== undefined;

export function stateOfCell({ reached, accesses }: Cell, has = isMasked): Observation["state"] {
  return reached ? stateOf(accesses.map(has)) : "unclear";
}

function observerOf(
  look: (argv: string[]) => Promise<Cell[]>,
  has: Quality,
  claim: string,
): Observer {
  return {
    async observe(argv) {
      const findings = (await look(argv)).map((cell) => ({
        ...cell,
        state: stateOfCell(cell, has),
      }));
      return summarise(findings, claim);
    },
  };
}

const sample = shared((argv) => traceAccesses(argv, probesBeforeTiming));

export const maskedAccesses = observerOf(sample, isMasked, "took their address from a cmov");

export const detachedMasks = observerOf(
  sample,
  (access) => access.followsCmov && !isMasked(access),
  "followed a cmov that they did not use",
);

export const checkedWasmMemory = observerOf(
  (argv) => traceAccesses(argv, ["Memory read", "Memory write"]),
  ({ followsCheck }) => followsCheck,
  "followed a comparison of their index",
);
