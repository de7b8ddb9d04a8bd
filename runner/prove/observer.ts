export interface Observation {
  /** "unclear" is evidence that fits neither setting; "unseen" is no evidence at all. */
  state: "on" | "off" | "unclear" | "unseen";
  evidence: string;
  /** A few instructions that show it. */
  excerpt?: string[];
}

/** There is no way to look, which leaves a mitigation unverified. */
export class Unobservable extends Error {}

/** Tells, from a running engine or the kernel, whether one mitigation is in force. */
export interface Observer {
  /** Why this host cannot toggle the mitigation, if it cannot. */
  obstacle?(): string | undefined;
  /** `argv` starts the engine exactly as a timed run would. */
  observe(argv: string[]): Promise<Observation>;
  /** For a native program, which runs no probe: reads the launcher's report of one run. */
  readReport?(report: string): Observation;
}

/** The accesses that one probe made in one tier. */
export interface Cell<Access> {
  probe: string;
  tier: string;
  reached: boolean;
  accesses: Access[];
  excerpt?: string[];
}

/** The tier whose code an excerpt comes from, since most time is spent there. */
export const shownTier = "Turbofan";

type Finding = Pick<Cell<unknown>, "probe" | "tier" | "excerpt"> & Pick<Observation, "state">;

/** "On" if there is evidence and all of it says so, and "off" if none does. */
export function stateOf(evidence: boolean[]): Observation["state"] {
  if (evidence.length === 0) return "unclear";
  if (evidence.every(Boolean)) return "on";
  return evidence.some(Boolean) ? "unclear" : "off";
}

function summarise(findings: Finding[], claim: string): Observation {
  if (findings.length === 0) return { state: "unseen", evidence: "no tier here has the access" };
  const states = new Set(findings.map(({ state }) => state));
  const [state = "unclear"] = states;
  if (states.size > 1 || state === "unclear") {
    const list = findings.map(({ probe, tier, state }) => `${probe} in ${tier} is ${state}`);
    return { state: "unclear", evidence: list.join(", ") };
  }
  const tiers = [...new Set(findings.map(({ tier }) => tier))].join(", ");
  const count = `${state === "on" ? "all" : "none"} of ${findings.length} traced accesses`;
  const { excerpt } = findings.find(({ tier }) => tier === shownTier) ?? findings[0] ?? {};
  return { state, evidence: `${count} in ${tiers} ${claim}`, excerpt };
}

/** Judges each cell that `look` traces. `claim` ends "all of 12 traced accesses in Maglev ...". */
export function cellObserver<Access>(
  look: (argv: string[]) => Promise<Cell<Access>[]>,
  judge: (cell: Cell<Access>) => Observation["state"],
  claim: string,
): Observer {
  return {
    async observe(argv) {
      const findings = (await look(argv)).map((cell) => ({ ...cell, state: judge(cell) }));
      return summarise(findings, claim);
    },
  };
}
