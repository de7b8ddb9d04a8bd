// Runs one iteration twice in every `extraPeriod`. An arm that sets no period does no more work,
// through the same code.

{
  const { serve } = spectax;
  const period = Reflect.get(globalThis, "extraPeriod") ?? 2 ** 29;
  spectax.serve = (parts) => {
    for (const part of Object.values(parts)) {
      const { run } = part;
      let count = 0;
      part.run = () => {
        if (++count % period === 0) run();
        return run();
      };
    }
    serve(parts);
  };
}
