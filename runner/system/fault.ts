export const faultKinds = ["crash", "hang", "error", "bad-output"] as const;

/** Why a process gave no usable result. */
export class Fault extends Error {
  constructor(
    readonly kind: (typeof faultKinds)[number],
    message: string,
    /** A shell command that does the same again. */
    readonly command: string,
  ) {
    super(message);
  }

  /** Ends a sentence whose subject is what ran. */
  describe(): string {
    return `failed (${this.kind}): ${this.message}\nTo reproduce it: ${this.command}`;
  }
}

export interface Limits {
  /** Milliseconds without an answer that count as a hang. */
  patience: number;
}
