import { type Task, currentTask } from "./task.js";

/** Calls `compute` once for each argument, as JSON tells them apart, in each task. */
export function memoise<Argument, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  // A later task may find another binary at a path, and must not inherit a stop.
  const byTask = new WeakMap<Task, Map<string, Result>>();
  return (argument) => {
    const results = byTask.get(currentTask()) ?? new Map<string, Result>();
    byTask.set(currentTask(), results);
    const key = JSON.stringify(argument);
    const result = results.get(key) ?? compute(argument);
    results.set(key, result);
    return result;
  };
}
