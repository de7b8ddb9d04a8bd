// Runs the chosen tests under JetStream's own driver, and passes on its scores.

for (const test of spectaxJetStream.driver.benchmarks) {
  const { name } = test;
  const runTest = test.run.bind(test);
  const ceiling = 5000;
  test.run = async () => {
    try {
      await runTest();
      if (Object.values(test.subScores()).every((score) => score >= ceiling)) {
        throw new Error(`it scored the ceiling of ${ceiling}, so it took no measurable time`);
      }
      spectax.send({ name, score: test.score });
    } catch (error) {
      spectax.send({ name, error: String(error) });
      throw error;
    }
  };
}

spectax.wait(spectaxJetStream.driver.initialize().then(() => spectaxJetStream.driver.start()));
