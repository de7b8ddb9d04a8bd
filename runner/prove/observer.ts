export interface Observation {
  /** "unclear" is evidence that fits neither setting; "unseen" is no evidence at all. */
  state: "on" | "off" | "unclear" | "unseen";
  evidence: string;
}

/** Tells, from a running engine or the kernel, whether one mitigation is in force. */
export interface Observer {
  /** Why this host cannot toggle the mitigation, if it cannot. */
  obstacle?(): string | undefined;
  /** `argv` starts the engine exactly as a timed run would. */
  observe(argv: string[]): Promise<Observation>;
}
