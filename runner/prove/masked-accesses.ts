import { z } from "zod";
import { harness } from "../plan/suites.js";
import { inProject } from "../support/paths.js";
import { type Access, findAccesses } from "./data-flow.js";
import type { Observation, Observer } from "./observer.js";
import { type Trace, TracingRefused, trace } from "./trace.js";

/** One of each family of sites. The engine tests take every probe. */
const probesBeforeTiming = ["Array read", "Typed array write", "String `charCodeAt`"];

const messageSchema = z.object({
  probe: z.string(),
  tier: z.string(),
  reached: z.boolean(),
  distance: z.int(),
});

/** What one kind of access did in one tier. */
export interface Cell extends z.infer<typeof messageSchema> {
  /** `file` holds the instruction, and is empty where a JIT compiler made it. */
  accesses: (Access & { file: string })[];
}

const inEngine = (name: string): string => inProject("runner", "prove", "in-engine", name);

/** d8's arguments that load the probes. Functions then change tier only when told to. */
export const loadProbes = [
  "--allow-natives-syntax",
  "--invocation-count-for-feedback-allocation=100000",
  "--invocation-count-for-maglev=100000",
  "--invocation-count-for-turbofan=100000",
  harness,
  inEngine("tiers.js"),
  inEngine("accesses.js"),
];

/** Traces the named probes of in-engine/accesses.js, or all of them. */
export async function traceAccesses(argv: string[], probes: string[] = []): Promise<Cell[]> {
  const traced = await trace([
    ...argv,
    ...loadProbes,
    inEngine("trace-accesses.js"),
    "--",
    ...probes,
  ]);
  return traced.map(({ message, traces }) => {
    const cell = messageSchema.parse(message);
    const none: Trace = { steps: [], maps: [] };
    const [first = none, second = none] = traces;
    const accesses = findAccesses(first.steps, second.steps, BigInt(cell.distance)).map(
      (access) => {
        const map = first.maps.find(({ start, end }) => start <= access.pc && access.pc < end);
        return { ...access, file: map?.file ?? "" };
      },
    );
    return { ...cell, accesses };
  });
}

export function stateOfCell({ reached, accesses }: Cell): Observation["state"] {
  if (!reached || accesses.length === 0) return "unclear";
  if (accesses.every(({ mask }) => mask)) return "on";
  return accesses.some(({ mask }) => mask) ? "unclear" : "off";
}

function summarise(cells: Cell[]): Observation {
  const states = new Set(cells.map(stateOfCell));
  const [state = "unclear"] = states;
  if (states.size > 1 || state === "unclear") {
    const list = cells.map((cell) => `${cell.probe} in ${cell.tier} is ${stateOfCell(cell)}`);
    return { state: "unclear", evidence: list.join(", ") || "no access was traced" };
  }
  const tiers = [...new Set(cells.map(({ tier }) => tier))].join(", ");
  const count = `${state === "on" ? "all" : "none"} of ${cells.length} traced accesses`;
  return { state, evidence: `${count} in ${tiers} took their address from a cmov` };
}

export const maskedAccesses: Observer = {
  async observe(argv) {
    try {
      return summarise(await traceAccesses(argv, probesBeforeTiming));
    } catch (error) {
      if (!(error instanceof TracingRefused)) throw error;
      return { state: "unseen", evidence: `the engine cannot be traced here (${error.message})` };
    }
  },
};
