// What the engine's shell, the harness and the suites define.

declare function print(text: string): void;
declare function readline(): string | undefined;
declare function read(path: string): string;
declare function load(path: string): void;
declare const Realm: {
  createAllowCrossRealmAccess(): number;
  global(realm: number): Record<string, unknown>;
  eval(realm: number, source: string): unknown;
  dispose(realm: number): void;
};
declare const performance: { now(): number; exactNow?(): number };

interface Subtest {
  setUp(): void;
  /** Comes before each iteration, untimed. */
  prepare?(): void;
  run(): unknown;
  isAsync?: boolean;
  tearDown(): void;
}

interface Harness {
  now(): number;
  send(message: object): void;
  /** Obeys the runner until it closes standard input. */
  serve(subtests: Record<string, Subtest>): void;
  /** Keeps the engine from ending before this work has. */
  wait(work: Promise<unknown> | void): void;
}

// eslint-disable-next-line no-var -- only a var is a property of globalThis
declare var spectax: Harness;

/** A user's script may define it. */
declare function run(): unknown;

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

/** For micro/kernels.js, whose text is hashed and so cannot follow a new name. */
type Part = Subtest;
