// What the official drivers of both JetStreams share.

{
  /** @type {typeof spectaxPassOnScore} */
  const passOn = (test, subScores) => {
    const { name } = test;
    const runTest = test.run.bind(test);
    const ceiling = 5000;
    test.run = async () => {
      try {
        await runTest();
        if (Object.values(subScores()).every((score) => score >= ceiling)) {
          throw new Error(`it scored the ceiling of ${ceiling}, so it took no measurable time`);
        }
        spectax.send({ name, score: test.score });
      } catch (error) {
        spectax.send({ name, error: String(error) });
        throw error;
      }
    };
  };
  Object.assign(globalThis, { spectaxPassOnScore: passOn });
}
