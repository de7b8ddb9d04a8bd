import type { Binary } from "../plan/catalogue.js";

/** How to start an engine with certain flags. Scripts follow `argv`. */
export interface Invocation {
  argv: string[];
  blobHash: string | null;
}

export interface Engine {
  name: string;
  version: string;
  /** The SHA-256 of its binary. */
  hash: string;
  isDebugBuild?: boolean;
  /** Flags for runs that are pinned to one CPU, where a waiting arm's threads would steal time. */
  singleThreadedFlags: string[];
  /** Why it cannot take these flags, if it cannot. */
  objectionTo(flags: string[]): Promise<string | undefined>;
  /** This engine from another binary, or why there is none. */
  from(binary: Binary): Promise<Engine | string>;
  invoke(flags: string[]): Promise<Invocation>;
  /** The value of every flag when it is given these. */
  flagsInForce(flags: string[]): Promise<string[]>;
}
