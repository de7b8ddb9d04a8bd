import type { Binary } from "../study/catalogue.js";
import type { Build } from "../records/format.js";
import type { Hazard, Note } from "../study/notes.js";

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
  /** How spectax built it, if it did. */
  build?: Build;
  isDebugBuild?: boolean;
  /** Its command is a host, which serves the pages and starts the browser. It is never pinned. */
  isBrowser?: boolean;
  /** What would spoil a measurement of it now. */
  hazards?(): Hazard[];
  /** For every report of it. */
  notes?: Note[];
  /** Flags for runs that are pinned to one CPU, where a waiting arm's threads would steal time. */
  singleThreadedFlags: string[];
  /** Why it cannot take these flags, if it cannot. */
  objectionTo(flags: string[]): Promise<string | undefined>;
  /** This engine from another binary, or why there is none. */
  from(binary: Binary): Promise<Engine | string>;
  /** A browser's host is given the launcher's speculation `controls`, to pass on. */
  invoke(flags: string[], controls?: string[]): Promise<Invocation>;
  /** The value of every flag when it is given these. */
  flagsInForce(flags: string[]): Promise<string[]>;
}

export interface EngineKind {
  summary: string;
  isBrowser?: boolean;
  /** Builds or installs it if need be. `mitigations` may decide which version that is. */
  open(path?: string, mitigations?: string[]): Promise<Engine>;
  /** Opens it only if it is here already. */
  find(mitigations?: string[]): Promise<Engine | undefined>;
}
