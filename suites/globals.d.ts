// What the engine's shell, the harness and the suites define.

declare function print(text: string): void;
declare function readline(): string | undefined;
declare function read(path: string): string;
declare function quit(status: number): never;
declare function load(path: string): void;
declare const Realm: {
  createAllowCrossRealmAccess(): number;
  global(realm: number): Record<string, unknown>;
  eval(realm: number, source: string): unknown;
  dispose(realm: number): void;
};
declare const performance: { now(): number; exactNow?(): number };

interface Subtest {
  setUp(): unknown;
  /** Comes before each iteration, untimed. */
  prepare?(): unknown;
  run(): unknown;
  isAsync?: boolean;
  /** Times a turn, in place of the harness. */
  time?(subtest: Subtest, iterations: number): number | Promise<number>;
  tearDown(): unknown;
  /** What tearDown() has learnt of a user's calls. */
  calls?: { emptyMs: number; firstMs: number; result: string; takesArgument: boolean };
}

interface Timers {
  /** How many are pending, of those that were set for no longer than this. */
  count(longestMs: number): number;
  /** Rises whenever the event loop runs a timer, or answers an event. */
  callbacks(): number;
}

/** Sends a line, and waits for one. */
type Exchange = (line: string) => string | undefined;

/** What runner/engines/ gives a shell that is not d8. */
interface ShellExtras {
  memoryUsage?(): { heapPeak: number; code: number };
  /** Runs the task once the microtasks are done. */
  later?(task: () => void): unknown;
  /** How many of the event loop's requests are unfinished. */
  countRequests?(): number;
  watchTimers?(longestWatchedMs: number): Timers;
  requireFrom?(folder: string): unknown;
  /** Loads a module as the engine itself would. */
  importFile?(path: string): Promise<Record<string, unknown>>;
  /** Tells the watcher what a script reads and prints by the engine's own means. */
  watchScript?(watcher: Watcher): void;
  /** Has output leave at once, and any read of the input call `refuse`. */
  guardStreams?(refuse: () => never): void;
  /** To a Unix socket. */
  connect?(path: string): Exchange | Promise<Exchange>;
  /** Runs the script in a new isolate of this process, with these as its `arguments`. */
  startThread?(script: string, words: string[]): void;
  /** Ends the process, whatever is pending. */
  end?(): void;
  sampler?: { start(): void; save(path: string): void };
}

/** From script/watch.js. */
interface Watcher {
  read(kind: "file" | "variable", name: string): void;
  printed(text: unknown): void;
  /** It is about to write a file, or to start a program that may. */
  writes(): void;
  /** Has `act` see the arguments of each call of these methods. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the engine's own objects
  before(owner: any, names: string[], act: (...args: unknown[]) => void): void;
}

interface Harness {
  now(): number;
  send(message: object): void;
  /** Obeys the runner until it closes standard input, and then calls `end`. */
  serve(subtests: Record<string, Subtest>, end?: () => void): void;
  /** Keeps the engine from ending before this work has. */
  wait(work: Promise<unknown> | void): void;
  /** What the runner may ask of a subtest. Each gives its answer, or a promise of it. */
  actions: Record<
    string,
    (
      subtest: Subtest,
      request: { iterations: number; path: string; calls?: number; isCold?: boolean },
    ) => object
  >;
  shell: ShellExtras;
  isTenant?: boolean;
}

// eslint-disable-next-line no-var -- only a var is a property of globalThis
declare var spectax: Harness;

/** A user's script may define these. */
declare const run: unknown, setup: unknown, teardown: unknown;

type UsersFunction = (...state: unknown[]) => unknown;

/** One of a benchmark library's, from runner/workloads/script/libraries/. */
interface Task {
  name: string;
  run: UsersFunction;
  setup?: UsersFunction;
  teardown?: UsersFunction;
}

interface Server {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- these types have no Response
  fetch(request: unknown, env: unknown, context: object): any;
}

interface Answer {
  status: number;
  size: number;
  body: Uint8Array;
}

/** From script/handler.js. */
interface Handler {
  serve: UsersFunction;
  answers: Answer[];
  requestCount: number;
}

interface Benchmarks {
  /** Given if its `serve` is what is timed. */
  handler?: Handler;
  /** The object whose methods they are. */
  owner: object | undefined;
  /** One that is named `run` is the only one. */
  timed: Record<string, UsersFunction>;
  /** The other exported functions. */
  untimed: string[];
  hasExports: boolean;
  /** Its setup or teardown, where the script has a use of its own for that. */
  skippedHooks: string[];
  /** A classic script's run() may put another in its place. */
  latestOf(benchmark: UsersFunction): UsersFunction;
  setup?: UsersFunction;
  teardown?: UsersFunction;
}

/** The files of script/ meet here. The first three fields are from runner/workloads/script/. */
declare const spectaxScript: {
  folder: string;
  path: string;
  /** Those of setup and teardown that the script refers to itself. */
  ownHooks: string[];
  /** A bundle's evaluation, its exports, and what its first file declares. */
  loaded?: Promise<unknown>;
  exported?: Record<string, unknown>;
  declared?: Record<string, unknown>;
  usedStandIns?: string[];
  /** From --requests. Each character of a body is a byte. */
  requests?: { url: string; method: string; headers: string[][]; body?: string }[];
  shellsRun: unknown;
  benchmarkOfHandler(owner: Server): Handler;
  /** These are shared with runner/workloads/script/libraries/tasks.ts. */
  reachedTask: Promise<Task>;
  stopAt(task: Task): void;
  collectTasks?(): Promise<void>;
  hasTasks?: boolean;
  isLoaded?: boolean;
  /** While it is being tried: the benchmark to call, or else the first, and its output so far. */
  trial: { benchmark: string; printed: string };
  timers?: Timers & { stop(): void; stayAwake(): void; wereNeeded: boolean };
  fail(error: unknown): void;
  /** Does untimed work, and waits for all that it sets off. The first call also waits for loading's. */
  prepare(work: () => unknown): Promise<void>;
  /** How long all of that has slept, for timers that it left behind. */
  sleptMs: number;
  /** The same for timed work. Gives the milliseconds that it spent asleep. */
  finish(work: () => unknown): Promise<number>;
  findBenchmarks(): Promise<Benchmarks>;
  digestOf(value: unknown, isOpaque?: (object: object) => boolean): string;
};

declare const BenchmarkSuite: {
  suites: { benchmarks: { name: string; Setup(): void; run(): void; TearDown(): void }[] }[];
  scores: number[];
  ResetRNG(): void;
  RunSuites(listener: {
    NotifyScore(): void;
    NotifyResult(name: string): void;
    NotifyError(name: string, error: unknown): void;
  }): void;
};

/** One of JetStream's tests, as its driver holds it. */
interface JetStreamTest {
  name: string;
  iterations: number;
  plan: { files: string[]; preload?: Record<string, string> };
  score: number;
  subTimes(): Record<string, number>;
  run(): Promise<void>;
}
declare const DefaultBenchmark: new () => JetStreamTest & { worstCaseCount: number };
declare const AsyncBenchmark: new () => JetStreamTest & { runnerCode: string };
declare const JetStream: {
  benchmarks: JetStreamTest[];
  initialize(): Promise<void>;
  prepareToRun(): void;
  start(): Promise<void> | void;
  /** Runs scripts in a new realm, the last of them its timing loop, and returns the realm. */
  runCode(scripts: string[]): number;
};

/** One of JetStream 3's tests, as its driver holds it. A group has others in it. */
interface JetStream3Test {
  name: string;
  iterations: number;
  files: string[];
  preloadEntries: [name: string, file: string][];
  benchmarks?: JetStream3Test[];
  benchmarkArguments: object;
  preIterationCode: string;
  score: number;
  subScores(): Record<string, number>;
  processResults(results: unknown): unknown;
  run(): Promise<void>;
}

interface JetStream3Driver {
  benchmarks: JetStream3Test[];
  initialize(): Promise<void>;
  start(): Promise<void>;
}
declare const Driver: new (tests: JetStream3Test[]) => JetStream3Driver;
declare function findBenchmarkByName(name: string): JetStream3Test;

/** From jetstream-scores.js. Has a test send its score when it has run. */
declare function spectaxPassOnScore(
  test: Pick<JetStreamTest, "name" | "score" | "run">,
  subScores: () => Record<string, number>,
): void;

/** From jetstream3/load.js. */
declare const spectaxJetStream: {
  driver: JetStream3Driver;
  /** How many iterations a test does in lockstep, and how many of them warm it up. */
  workOf(test: JetStream3Test): { warmup: number; total: number };
  hasIterations(test: JetStream3Test): boolean;
};

/** For micro/kernels.js, whose text is hashed and so cannot follow a new name. */
type Part = Subtest;
