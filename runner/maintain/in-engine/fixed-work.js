// Runs each subtest's warm-up and window straight through, with no runner to give turns.

spectax.serve = (subtests) => {
  for (const [name, subtest] of Object.entries(subtests)) {
    const { warmup, window } = Reflect.get(globalThis, "work")[name];
    subtest.setUp();
    for (let i = 0; i < warmup + window; i++) subtest.run();
    subtest.tearDown();
  }
};
