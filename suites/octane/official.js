// Runs the loaded tests under Octane's own driver.

/** @param {() => void} finish In a browser it yields between tests, so it returns before then. */
const runOctane = (finish) =>
  BenchmarkSuite.RunSuites({
    NotifyScore: finish,
    NotifyResult(name) {
      // The score that the driver passes is rounded.
      spectax.send({ name, score: 100 * Number(BenchmarkSuite.scores.slice(-1)[0]) });
    },
    NotifyError(name, error) {
      spectax.send({ name, error: String(error) });
    },
  });

spectax.wait(new Promise((resolve) => runOctane(() => resolve(null))));
