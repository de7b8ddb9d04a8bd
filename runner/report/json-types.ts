// The JSON report, as the library returns it. json.md here describes each field.

import type { AddedTime } from "../analyse/added-time.js";
import type { NetworkCost } from "../analyse/against-network.js";
import type { BreakEven } from "../analyse/break-even.js";
import type { Bridge } from "../analyse/bridges.js";
import type { Choice } from "../analyse/choices.js";
import type { CoreProof } from "../analyse/core-samples.js";
import type { Effect } from "../analyse/effects.js";
import type { Footprint } from "../analyse/footprints.js";
import type { GenerationCost, Verdict } from "../analyse/generations.js";
import type { Level } from "../analyse/levels.js";
import type { Machine } from "../analyse/machines.js";
import type { PublishedCpu, PublishedLine } from "../analyse/published.js";
import type { Result } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import type { Plan } from "../study/plan.js";
import type { CoreState } from "../system/core-states.js";
import type { Version } from "../system/version.js";

interface Placed {
  /** The plan's hash. Null for a comparison of boots. */
  plan: string | null;
  kernel: string | null;
}

export type ReportedEffect = Effect & Placed;

export type ReportedLevel = Level & Placed & { host: string; suite: string };

export type ReportedFootprint = Footprint & Placed & { host: string; suite: string };

export interface ReportedStudy
  extends
    Placed,
    Pick<Plan, "study" | "engine" | "seed">,
    Pick<
      Result,
      | "edition"
      | "versions"
      | "proofs"
      | "failures"
      | "stalls"
      | "sensitivity"
      | "siteCosts"
      | "traffic"
      | "tails"
      | "published"
    > {
  host: string;
  arguments: string[] | null;
  held: string[];
  core: CoreProof & {
    sharedShare: number | null;
    leadingState: CoreState | null;
    ghz: number | null;
  };
  choices: Choice[];
  tenants: Plan["settings"]["tenants"] | null;
  breakEven: BreakEven | null;
  warnings: string[];
  notes: string[];
  missing: string[];
}

export interface TrendInState extends Verdict {
  generations: Omit<GenerationCost, "rank">[];
}

export interface ReportedTrend
  extends
    TrendInState,
    Omit<Trend, "topic" | "subject" | "traits" | "state" | "generations" | "byCore" | "bridges"> {
  /** The `newer` edition of each bridge that it leans on. */
  bridges: string[];
  isLeading: boolean;
  byCore: Record<CoreState, TrendInState | null> | null;
}

export interface Report {
  version: 1;
  /** The one that made the report. */
  spectax: Version | null;
  confidence: number;
  hosts: (Omit<Machine, "rank" | "given"> & { label: string })[];
  effects: ReportedEffect[];
  levels: ReportedLevel[];
  times: ReportedLevel[];
  memory: ReportedFootprint[];
  studies: ReportedStudy[];
  trends: ReportedTrend[];
  runningTotalTrends: ReportedTrend[];
  testTrends: ReportedTrend[];
  bridges: Bridge[];
  addedTimes: AddedTime[];
  networkCosts: NetworkCost[];
  missingHosts: string[];
  warnings: string[];
  published?: {
    source: string;
    cpus: PublishedCpu[];
    lines: (Omit<PublishedLine, "cpus"> & { cpus: string[] })[];
  };
}
