// Hands the loaded test's benchmarks to the harness, one iteration at a time.

BenchmarkSuite.ResetRNG();
spectax.serve(
  Object.fromEntries(
    BenchmarkSuite.suites
      .flatMap((suite) => suite.benchmarks)
      .map((benchmark) => [
        benchmark.name,
        {
          setUp: () => benchmark.Setup(),
          run: () => benchmark.run(),
          tearDown: () => benchmark.TearDown(),
        },
      ]),
  ),
);
