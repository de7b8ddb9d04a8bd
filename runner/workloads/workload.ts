import type { Engine } from "../engines/engine.js";
import type { Plan, Work } from "../study/plan.js";
import type { Part } from "../study/study.js";
import type { StudyFields } from "../study/study-schema.js";
import type { Bundle } from "../system/bundle.js";
import type { CodePlace } from "../system/text.js";

export interface Test {
  name: string;
  /** Of its own source. */
  hash: string;
  /** Timed one after another in the same processes. The test's figure weighs them equally. */
  subtests: Record<string, Work>;
  /** The names under which it is reported. Under its own driver, a test may have two. */
  scores: string[];
  /** For a page that differs from others in its number of sites alone. */
  series?: Plan["tests"][number]["series"];
}

/** What a study runs. */
export interface Workload
  extends
    Pick<Plan, "suite" | "scoring" | "timing" | "metrics" | "notes">,
    Pick<Plan, "missing" | "subset" | "script" | "command" | "recording">,
    Partial<Pick<Plan, "protocol" | "settings" | "extras">> {
  /** Our suites are known to do fixed work. A user's script or command has to show that it does. */
  isUsersOwn?: boolean;
  tests: Test[];
  /** What follows an arm's command, for one process that runs these tests. */
  argumentsFor(tests: Test[]): string[];
  /** The same, for a process that does none of the work. */
  emptyArguments?: string[];
  /** Where the user wrote what is at this place in the files that ran. */
  originOf?(place: CodePlace): CodePlace;
  /** Puts an engine's message in the user's terms. */
  explain?(message: string): string;
  /** The launcher's options, for every arm. */
  launcher?: string[];
  /** Its driver gives no score until all tests have run. */
  reportsAtEnd?: boolean;
  /** The shortest turn in lockstep, if that is not the usual one. */
  turnMs?: number;
  /** Only running it would tell its tests and their hashes, so these are guesses. */
  isUntried?: boolean;
  /** A rough time for one arm of one test, before anything has been measured. */
  secondsPerTest: number;
}

/** What a part measures. */
export interface Subject {
  engine: Engine;
  workload: Workload;
}

/** Opening may build the engine, so it is asked for as late as can be. */
export type EngineOpener = () => Promise<Engine>;

export interface WorkloadKind {
  /** It is a program, and is its own engine. */
  isNative?: boolean;
  /** Finds its files, hashes its tests, and says how each is run and timed. A dry run runs none of them. */
  resolve(part: Part, open: EngineOpener, isDryRun?: boolean): Promise<Subject>;
  /** Adds its files for a host, and returns the fields that name them there. It checks what it can. */
  bundle(bundle: Bundle, part: Part, open: EngineOpener): Promise<StudyFields>;
}

export type PrintedFigure = NonNullable<NonNullable<Plan["command"]>["printed"]>;

/**
 * True where every window is a count, as in Octane. A window that is a time is sized by the
 * warm-up's pace, and a user's script may not bear a second copy running beside it.
 */
export const hasCountedWindows = ({ timing, tests }: Workload): boolean =>
  timing === "lockstep" &&
  tests.every(({ subtests }) => Object.values(subtests).every((work) => "window" in work));

/** A suite's own driver runs all of its tests in one process. */
export const testsByProcess = ({ timing, tests }: Workload): Test[][] =>
  timing === "official" ? [tests] : tests.map((test) => [test]);
