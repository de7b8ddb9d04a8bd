// Reports the tests that JetStream runs in a shell, in its order.

// Its driver reads every test's files as it loads, and some may be missing.
Object.assign(globalThis, { read: () => "" });
load("cli.js");
JetStream.start = () => {};
JetStream.prepareToRun();

spectax.send(
  JetStream.benchmarks.map((test) => {
    const { name, plan, iterations } = test;
    // Some tests check a result that depends on the number of iterations, so that is kept.
    const work =
      test instanceof DefaultBenchmark
        ? { warmup: Math.ceil(iterations / 4), total: iterations }
        : { warmup: 0, total: 1 };
    const own = [...plan.files, ...Object.values(plan.preload ?? {})];
    return { name, files: ["cli.js", "JetStreamDriver.js", ...own], subtests: { [name]: work } };
  }),
);
