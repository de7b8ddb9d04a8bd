// Runs in the engine. The files beside this take the place of benchmark libraries, and hand their tasks to us.
//
// A file is first run to its end, to find its tasks. A process that times one of them runs the file
// only as far as the call that would have run that task, so that what follows cannot disturb it.

export type Work = () => unknown;

export interface Task {
  name: string;
  run: Work;
  setup?: Work;
  teardown?: Work;
}

export const { spectax, spectaxScript } = globalThis as unknown as {
  spectax: { send(message: object): void };
  spectaxScript: {
    trial?: { benchmark: string };
    taskName?: string;
    hasTasks?: boolean;
    isLoaded?: boolean;
    stopAt(task: Task): void;
    collectTasks?(): Promise<void>;
  };
};

function tell(message: object): void {
  if (spectaxScript.trial) spectax.send(message);
}

export const announce = (library: string): void => tell({ library });

export function refuse(refusal: string): never {
  tell({ refusal });
  throw new Error(refusal);
}

export const refuseEachCall = (what: string): never =>
  refuse(
    `${what} would have to run between calls, and spectax times many calls at once. ` +
      "Move that work into the task, to have it timed too, or do it once beforehand.",
  );

const names = new Set<string>();

/** True if this process times one of them. The file must then go no further. */
export function offer(tasks: Task[]): boolean {
  if (spectaxScript.isLoaded)
    refuse(
      "a benchmark calls a benchmark library. Run the library at the file's top level instead.",
    );
  for (const task of tasks) {
    const given = task.name.replace(/[\s\p{Cc}]+/gu, " ").trim() || "anonymous";
    let name = given;
    for (let n = 2; names.has(name); n++) name = `${given} (${n})`;
    names.add(name);
    spectaxScript.hasTasks = true;
    tell({ task: name });
    if (name !== (spectaxScript.taskName ?? spectaxScript.trial?.benchmark)) continue;
    spectaxScript.stopAt({ ...task, name });
    return true;
  }
  return false;
}

export const never = new Promise<never>(() => {});

export const inTurn = (steps: (Work | undefined)[]) => async (): Promise<void> => {
  for (const step of steps) await step?.();
};

/** For the code that prints a library's results. It has measured nothing, so each is NaN. */
export const unknownFigures = (names: string): object => ({
  ...Object.fromEntries(names.split(" ").map((name) => [name, NaN])),
  samples: [],
});
