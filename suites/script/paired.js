// Hands a user's run() to the harness.

spectax.serve({
  run: {
    setUp() {
      // Timing stops when run() returns, so work that it leaves pending would go uncounted.
      if (run() instanceof Promise) {
        throw new Error("run() returned a promise. Rename it, and the script is timed whole.");
      }
    },
    run: () => run(),
    tearDown() {},
  },
});
