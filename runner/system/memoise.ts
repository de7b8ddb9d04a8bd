/** Calls `compute` once for each argument, as JSON tells them apart. */
export function memoise<Argument, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  const results = new Map<string, Result>();
  return (argument) => {
    const key = JSON.stringify(argument);
    const result = results.get(key) ?? compute(argument);
    results.set(key, result);
    return result;
  };
}
