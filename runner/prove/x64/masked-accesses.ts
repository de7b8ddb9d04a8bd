import { memoise } from "../../system/memoise.js";
import { type Cell, type Observation, cellObserver, stateOf } from "../observer.js";
import { traceProbes } from "../probes.js";
import { listingUpTo } from "./instructions.js";
import { type Access, findAccesses } from "./mask-flow.js";
import { fileAt, ownSteps } from "./trace.js";

/** One of each family of sites. The engine tests take every probe. */
const probesBeforeTiming = [
  "Array read",
  "Typed array write",
  "String `charCodeAt`",
  "`array.get`",
];

type MaskCell = Cell<Access & { file: string }>;

/** Traces the named probes of in-engine/accesses.js and wasm-accesses.js, or all of them. */
export async function traceAccesses(argv: string[], probes: string[] = []): Promise<MaskCell[]> {
  const cells = await traceProbes(argv, ["accesses.js", "wasm-accesses.js"], probes);
  return cells.map(({ probe, tier, reached, distance, first, second }) => {
    const accesses = findAccesses(ownSteps(first), ownSteps(second), BigInt(distance)).map(
      (access) => {
        return { ...access, file: fileAt(first, access.pc) };
      },
    );
    return { probe, tier, reached, accesses, excerpt: listingUpTo(first.steps, accesses[0]?.pc) };
  });
}

type Quality = (access: Access) => boolean;

const isMasked: Quality = ({ mask }) => mask !== undefined;

export function stateOfCell({ reached, accesses }: MaskCell, has = isMasked): Observation["state"] {
  return reached ? stateOf(accesses.map(has)) : "unclear";
}

const sample = memoise((argv: string[]) => traceAccesses(argv, probesBeforeTiming));

export const maskedAccesses = cellObserver(sample, stateOfCell, "took their address from a cmov");

export const detachedMasks = cellObserver(
  sample,
  (cell) => stateOfCell(cell, (access) => access.followsCmov && !isMasked(access)),
  "followed a cmov that they did not use",
);

export const checkedWasmMemory = cellObserver(
  (argv) => traceAccesses(argv, ["Memory read", "Memory write"]),
  (cell) => stateOfCell(cell, ({ followsCheck }) => followsCheck),
  "followed a comparison of their index",
);
