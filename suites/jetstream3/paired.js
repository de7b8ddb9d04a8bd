// Hands the chosen test to the harness, loaded by JetStream's own driver.

{
  const { driver, workOf, hasIterations } = spectaxJetStream;

  /** @type {(test: JetStream3Test) => Promise<Pick<Subtest, "prepare" | "run" | "tearDown">>} */
  const load = async (test) => {
    const isAsync = /** @type {unknown} */ (test) instanceof AsyncBenchmark;
    const [kind, wait] = isAsync ? ["async", "await"] : ["", ""];
    test.iterations = workOf(test).total;
    // This takes the place of the driver's timing loop, in the test's own realm.
    const runnerCode = `(async () => {
      const benchmark = new Benchmark(${JSON.stringify(test.benchmarkArguments)});
      ${isAsync ? "await benchmark.init?.();" : ""}
      let i = 0;
      return {
        ${kind} prepare() { ${test.preIterationCode} },
        ${kind} run() { ${wait} benchmark.runIteration(i++); },
        tearDown() { benchmark.validate?.(i); },
      };
    })().then(top.currentResolve, top.currentReject);`;
    Object.defineProperty(test, "runnerCode", { value: runnerCode });
    return new Promise((resolve, reject) => {
      test.processResults = (steps) => resolve(/** @type {Subtest} */ (steps));
      test.run().catch(reject);
    });
  };

  /** @type {(test: JetStream3Test) => Subtest} */
  const subtestOf = (test) => {
    /** @type {Subtest} */
    const subtest = {
      isAsync: true,
      setUp: async () => hasIterations(test) && Object.assign(subtest, await load(test)),
      run: () => test.run(),
      tearDown() {},
    };
    return subtest;
  };

  // The driver would end a realm as soon as it has results.
  Realm.dispose = () => {};
  const [test] = driver.benchmarks;
  const subtests = (test.benchmarks ?? [test]).map((member) => [member.name, subtestOf(member)]);
  spectax.wait(driver.initialize().then(() => spectax.serve(Object.fromEntries(subtests))));
}
