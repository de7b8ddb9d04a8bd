import {
  type Task,
  type Work,
  announce,
  never,
  offer,
  refuse,
  refuseEachCall,
  unknownFigures,
} from "./tasks.js";

announce("mitata");

type Values = Record<string, unknown>;
type Yielded = Work | { bench?: Work; manual?: Work; concurrency?: number };
type Steps = Iterator<Yielded, void> | AsyncIterator<Yielded, void>;
type Given = (state?: { get(name: string): unknown }) => unknown;

/** What comes before its yield is its setup, and what follows is its teardown. */
function taskOfGenerator(name: string, generator: Given, values: Values): Task {
  let steps: Steps;
  let work: Work;
  return {
    name,
    run: () => work(),
    async setup() {
      steps = generator({ get: (key) => values[key] }) as Steps;
      const { value } = await steps.next();
      const yielded = typeof value === "function" ? { bench: value } : value || {};
      if (!yielded.bench)
        refuse(`mitata's "${name}" must yield a function, or an object with bench().`);
      if (yielded.bench.length > 0) refuseEachCall(`mitata's computed parameters of "${name}"`);
      if (Number(yielded.concurrency ?? values.concurrency) > 1)
        refuse("mitata's concurrency is not supported: calls are timed one by one.");
      work = yielded.bench;
    },
    teardown: () => steps.next(),
  };
}

function taskOf(name: string, given: Given, values: Values): Task {
  if (/Generator/.test(String(Reflect.get(given, Symbol.toStringTag))))
    return taskOfGenerator(name, given, values);
  if (given.length > 0)
    refuse(
      `mitata's "${name}" loops over its state itself. Make it a generator that yields the loop's body.`,
    );
  return { name, run: given };
}

const groupNames: string[] = [];
const added: B[] = [];

export class B {
  readonly #groups = [...groupNames];
  #values: Record<string, unknown[]> = {};

  constructor(
    public alias: string,
    readonly given: Given,
  ) {}

  name(name: string): this {
    this.alias = name;
    return this;
  }

  args(first: string | unknown[] | Record<string, unknown[]>, values: unknown[] = []): this {
    const named = typeof first === "string" ? { [first]: values } : first;
    this.#values = { ...this.#values, ...(Array.isArray(named) ? { x: named } : named) };
    return this;
  }

  #steps(name: string, start: number, end: number, next: (value: number) => number): this {
    const values = [];
    for (let value = start; value < end; value = next(value)) values.push(value);
    return this.args(name, [...values, end]);
  }

  range(name: string, start: number, end: number, factor = 8): this {
    return this.#steps(name, start, end, (value) => value * factor);
  }

  dense_range(name: string, start: number, end: number, step = 1): this {
    return this.#steps(name, start, end, (value) => value + step);
  }

  gc(when: unknown): this {
    return when === "inner" ? refuseEachCall(`mitata's gc("inner") of "${this.alias}"`) : this;
  }

  // These only change how mitata prints.
  baseline = (): this => this;
  compact = (): this => this;
  highlight = (): this => this;

  /** One for each combination of its arguments. */
  tasks(): Task[] {
    let combinations: Values[] = [{}];
    for (const [key, all] of Object.entries(this.#values))
      combinations = all.flatMap((value) =>
        combinations.map((rest) => ({ ...rest, [key]: value })),
      );
    return combinations.map((values) => {
      let name = this.alias;
      for (const [key, value] of Object.entries(values))
        name = name.replaceAll(`$${key}`, () => String(value));
      return taskOf([...this.#groups, name].join(" > "), this.given, values);
    });
  }
}

export function bench(first: string | Given, second?: Given): B {
  const own = typeof first === "string" ? new B(first, second as Given) : new B(first.name, first);
  added.push(own);
  return own;
}

export function group(first: string | { name?: string } | Work, second?: Work): unknown {
  const name = typeof first === "string" ? first : second && first.name;
  const depth = groupNames.length;
  if (name) groupNames.push(name);
  const leave = (): void => void groupNames.splice(depth);
  const result = (second ?? (first as Work))();
  return result instanceof Promise ? result.then(leave) : leave();
}

export function run({ filter = /(?:)/ } = {}): Promise<object> {
  const chosen = added.splice(0).filter(({ alias }) => filter.test(alias));
  if (offer(chosen.flatMap((each) => each.tasks()))) return never;
  const stats = unknownFigures("avg min max p25 p50 p75 p99 p999 ticks");
  const benchmarks = chosen.map(({ alias }) => ({ alias, runs: [{ name: alias, stats }] }));
  return Promise.resolve({ context: {}, benchmarks });
}

const kept: unknown[] = [null];

export function do_not_optimize(value: unknown): void {
  kept[0] = value;
}

export {
  bench as baseline,
  group as barplot,
  group as boxplot,
  group as compact,
  group as lineplot,
  group as summary,
};
