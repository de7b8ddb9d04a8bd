import type { Plan, Scoring, Work } from "../records/format.js";
import { inProject } from "../system/paths.js";

export const harness = inProject("suites", "harness.js");

export interface Test {
  name: string;
  /** Of its own source. */
  hash: string;
  /** Timed one after another in the same processes. The test's figure weighs them equally. */
  parts: Record<string, Work>;
  /** The names of the figures that it gives. */
  figures: string[];
  /** For a page that differs from others in its number of sites alone. */
  series?: Plan["tests"][number]["series"];
}

/** What a study runs. */
export interface Workload extends Pick<Plan, "suite" | "notes" | "unit" | "missing" | "metrics"> {
  scoring: Scoring;
  /** How it is timed: in turns, by the suite's driver, as a whole process, by its output, or load by load. */
  method: "lockstep" | "official" | "whole" | "printed" | "loads";
  tests: Test[];
  /** What follows an arm's command, for one process that runs these tests. */
  argumentsFor(tests: Test[]): string[];
  /** The launcher's options, for every arm. */
  launcher?: string[];
  /** The shortest turn in lockstep, for the benchmark that varies it. */
  turnMs?: number;
  /** Where the "printed" method finds its figure. */
  printed?: PrintedFigure;
  /** A rough time for one arm of one test, before anything has been measured. */
  secondsPerTest: number;
}

export interface PrintedFigure {
  /** Its first group is the number. */
  pattern: string;
  meaning: "time" | "rate";
}

/**
 * True where every window is a count, as in Octane. A window that is a time is sized by the
 * warm-up's pace, and a user's script may not bear a second copy running beside it.
 */
export const hasCountedWindows = ({ method, tests }: Workload): boolean =>
  method === "lockstep" &&
  tests.every(({ parts }) => Object.values(parts).every((work) => "window" in work));
