import type { Plan } from "../study/plan.js";

/** What the other layers may know of a kind of engine. */
export interface EngineTraits {
  /** It is one process, so that one CPU does not hide its work. */
  canBePinned: boolean;
  /** Its start-up is short enough for a script to be timed with it. */
  canBeTimedWhole: boolean;
  /** Flags for runs that are pinned to one CPU, where a waiting arm's threads would steal time. */
  singleThreadedFlags: string[];
  /** It runs JavaScript. Without that, a proof reads the launcher's report of the workload itself. */
  runsProbes: boolean;
  /** Scripts can require Node's own modules. */
  hasNodeModules: boolean;
  /** It has URL, TextEncoder and their like. */
  hasWebBasics: boolean;
  /** Given where suites/sampler.js can reach V8's sampler. */
  sampler?: { seesInlinedFunctions: boolean };
  /** Given where suites/tenant.js can start its threads. Their heaps may share a limit. */
  tenants?: { sharedHeapMiB?: number };
  /** How many arms may be proved at once. */
  provedAtOnce: number;
  /** A host process starts it, and passes the speculation controls to all of its processes. */
  isHosted: boolean;
  /** It can be sent to hosts. Otherwise each uses its own. */
  travels: boolean;
  /** What its plans say of it. */
  recorded: Pick<Plan["traits"], "isProgram" | "isKnownByVersion" | "isYardstick">;
  /** The suite on which reports/published has its figures. */
  publishedOn?: string;
}

export const shellTraits: EngineTraits = {
  canBePinned: true,
  canBeTimedWhole: true,
  singleThreadedFlags: [],
  runsProbes: true,
  hasNodeModules: false,
  hasWebBasics: false,
  provedAtOnce: 6,
  isHosted: false,
  travels: true,
  recorded: { isKnownByVersion: true },
};

export const browserTraits: EngineTraits = {
  ...shellTraits,
  canBePinned: false,
  canBeTimedWhole: false,
  hasWebBasics: true,
  provedAtOnce: 1,
  isHosted: true,
  travels: false,
};
