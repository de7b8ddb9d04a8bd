/** Calls `compute` once for each argument, as JSON tells them apart. */
export function memoise<Argument, Result>(
  compute: (argument: Argument) => Promise<Result>,
): (argument: Argument) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (argument) => {
    const key = JSON.stringify(argument);
    const result = results.get(key) ?? compute(argument);
    results.set(key, result);
    return result;
  };
}
