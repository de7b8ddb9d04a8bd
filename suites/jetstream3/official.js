// Runs the chosen tests under JetStream's own driver, and passes on its scores.

for (const test of spectaxJetStream.driver.benchmarks)
  spectaxPassOnScore(test, () => test.subScores());

spectax.wait(spectaxJetStream.driver.initialize().then(() => spectaxJetStream.driver.start()));
