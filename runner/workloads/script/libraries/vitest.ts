import {
  type Task,
  type Work,
  announce,
  inTurn,
  offer,
  refuse,
  refuseEachCall,
  spectaxScript,
} from "./tasks.js";
import type { Options } from "./tinybench.js";

announce("vitest");

type Mode = "run" | "only" | "skip";

interface Entry {
  name: string;
  mode: Mode;
  work: Work;
  /** Only a benchmark has these. The work of a suite declares what is in it. */
  options?: Options;
}

interface Suite {
  entries: Entry[];
  before: Work[];
  after: Work[];
}

const newSuite = (): Suite => ({ entries: [], before: [], after: [] });
let current = newSuite();

type Declare = (name: string | Work, ...rest: unknown[]) => void;

function withModes<T extends object>(inMode: (mode: Mode) => T): T {
  return Object.assign(inMode("run"), {
    only: inMode("only"),
    skip: inMode("skip"),
    todo: inMode("skip"),
    skipIf: (isSo: unknown) => inMode(isSo ? "skip" : "run"),
    runIf: (isSo: unknown) => inMode(isSo ? "run" : "skip"),
  });
}

const nameOf = (given: string | Work): string =>
  typeof given === "function" ? given.name : String(given);

export const bench = withModes(
  (mode): Declare =>
    (name, work, options = {}) =>
      void current.entries.push({ name: nameOf(name), mode, work, options } as Entry),
);

/** Fills in `%s` and the like from a row of values, and `$key` from an object. */
function titleOf(template: string, values: unknown[], index: number): string {
  const left = [...values];
  const shown = (value: unknown): string =>
    typeof value === "object" ? JSON.stringify(value) : `${value as string}`;
  return template.replace(/%[sdifjo#]|\$(\w+)/g, (mark, key?: string) => {
    if (!key) return shown(mark === "%#" ? index : left.shift());
    return shown(Reflect.get(Object(values[0]) as object, key) ?? mark);
  });
}

export const describe = withModes((mode) => {
  const declare: Declare = (name, ...rest) => {
    const work = rest.find((each) => typeof each === "function") as Work;
    current.entries.push({ name: nameOf(name), mode, work });
  };
  const each = (rows: unknown[]) => (template: string, work: (...values: unknown[]) => unknown) => {
    if ("raw" in rows) refuse("vitest's describe.each is supported with an array, not a template.");
    rows.forEach((row, index) => {
      const values = rows.every(Array.isArray) ? (row as unknown[]) : [row];
      declare(titleOf(template, values, index), () => work(...values));
    });
  };
  return Object.assign(declare, { each });
});
export const suite = describe;

export const beforeAll = (work: Work): void => void current.before.push(work);
export const afterAll = (work: Work): void => void current.after.unshift(work);
export const beforeEach = (): never => refuseEachCall("vitest's beforeEach");
export const afterEach = (): never => refuseEachCall("vitest's afterEach");

type Found = Task & { isOnly: boolean };

/** As in vitest, a suite's function is called once the code around it has ended. */
async function tasksIn({ entries, before, after }: Suite): Promise<Found[]> {
  const found: Found[] = [];
  for (const { name, mode, work, options } of entries.filter((each) => each.mode !== "skip")) {
    const isOnly = mode === "only";
    if (options) {
      const [setup, teardown] = [options.setup, options.teardown].map(
        (hook) => () => hook?.({ name }, "run"),
      );
      found.push({ name, run: work, setup, teardown, isOnly });
      continue;
    }
    const inner = (current = newSuite());
    await work();
    for (const task of await tasksIn(inner))
      found.push({ ...task, name: `${name} > ${task.name}`, isOnly: isOnly || task.isOnly });
  }
  return found.map((task) => ({
    ...task,
    setup: inTurn([...before, task.setup]),
    teardown: inTurn([task.teardown, ...after]),
  }));
}

spectaxScript.collectTasks = async () => {
  const all = await tasksIn(current);
  const only = all.filter(({ isOnly }) => isOnly);
  offer(only.length > 0 ? only : all);
};
