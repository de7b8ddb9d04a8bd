import {
  type Task,
  type Work,
  announce,
  inTurn,
  never,
  offer,
  refuse,
  refuseEachCall,
  unknownFigures,
} from "./tasks.js";

announce("tinybench");

type Hook = (this: Added, mode: string) => unknown;
type Hooks = Partial<Record<"beforeAll" | "afterAll" | "beforeEach" | "afterEach", Hook>>;

export interface Options {
  name?: string;
  concurrency?: string | null;
  setup?: (task: object, mode: string) => unknown;
  teardown?: (task: object, mode: string) => unknown;
}

const statistics = unknownFigures(
  "aad critical df mad max mean min moe p50 p75 p99 p995 p999 rme samplesCount sd sem variance",
);

/** Nothing runs, so there are no events. */
class Silent {
  addEventListener(): void {}
  removeEventListener(): void {}
}

class Added extends Silent {
  readonly runs = NaN;
  readonly result = {
    ...statistics,
    ...unknownFigures("hz period totalTime"),
    state: "completed",
    latency: statistics,
    throughput: statistics,
  };

  constructor(
    readonly name: string,
    readonly work: Work,
    readonly hooks: Hooks,
  ) {
    super();
  }

  run(): never {
    return refuse("tinybench's task.run() is not supported. Call bench.run().");
  }
}

export class Bench extends Silent {
  readonly name: Options["name"];
  concurrency: Options["concurrency"];
  tasks: Added[] = [];

  constructor(readonly opts: Options = {}) {
    super();
    [this.name, this.concurrency] = [opts.name, opts.concurrency];
  }

  get results(): object[] {
    return this.tasks.map(({ result }) => result);
  }

  add(name: string, work: Work, hooks: Hooks = {}): this {
    this.tasks.push(new Added(name, work, hooks));
    return this;
  }

  remove(name: string): this {
    this.tasks = this.tasks.filter((task) => task.name !== name);
    return this;
  }

  getTask(name: string): Added | undefined {
    return this.tasks.find((task) => task.name === name);
  }

  #taskOf(added: Added): Task {
    const { name, work, hooks } = added;
    const { setup, teardown } = this.opts;
    if (this.concurrency)
      refuse("tinybench's concurrency is not supported: calls are timed one by one.");
    for (const hook of ["beforeEach", "afterEach"] as const)
      if (hooks[hook]) refuseEachCall(`tinybench's ${hook} of "${name}"`);
    return {
      name: this.name ? `${this.name} > ${name}` : name,
      run: work.bind(added),
      setup: inTurn([() => setup?.(added, "run"), hooks.beforeAll?.bind(added, "run")]),
      teardown: inTurn([hooks.afterAll?.bind(added, "run"), () => teardown?.(added, "run")]),
    };
  }

  #offer(): boolean {
    return offer(this.tasks.map((added) => this.#taskOf(added)));
  }

  run(): Promise<Added[]> {
    return this.#offer() ? never : Promise.resolve(this.tasks);
  }

  runSync(): Added[] {
    if (this.#offer()) throw new Error("spectax stops the file at runSync(), to time its task");
    return this.tasks;
  }

  table(): object[] {
    return this.tasks.map(({ name }) => ({ "Task name": name }));
  }

  todo(): this {
    return this;
  }

  async warmup(): Promise<void> {}

  reset(): void {}
}

export const now = (): number => performance.now();
export const hrtimeNow = now;
export const nToMs = (ns: number): number => Number(ns) / 1e6;
export const mToNs = (ms: number): number => Number(ms) * 1e6;
