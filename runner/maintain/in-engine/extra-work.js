// Runs one iteration twice in every `extraPeriod`. An arm that sets no period does no more work,
// through the same code.

{
  const { serve } = spectax;
  const period = Reflect.get(globalThis, "extraPeriod") ?? 2 ** 29;
  spectax.serve = (subtests) => {
    for (const subtest of Object.values(subtests)) {
      const { run } = subtest;
      let count = 0;
      subtest.run = () => {
        if (++count % period === 0) run();
        return run();
      };
    }
    serve(subtests);
  };
}
