// Runs the loaded tests under Octane's own driver.

BenchmarkSuite.RunSuites({
  NotifyResult(name) {
    // The score that the driver passes is rounded.
    spectax.send({ name, score: 100 * Number(BenchmarkSuite.scores.at(-1)) });
  },
  NotifyError(name, error) {
    spectax.send({ name, error: String(error) });
  },
});
