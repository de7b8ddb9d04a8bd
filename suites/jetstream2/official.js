// Runs the tests that the arguments name under JetStream's own cli.js, and passes on its scores.

Object.assign(globalThis, { testList: Reflect.get(globalThis, "arguments") });
// It starts only when this script has ended.
load("cli.js");

const startJetStream = JetStream.start.bind(JetStream);
JetStream.start = () => spectax.wait(startJetStream());

for (const test of JetStream.benchmarks) {
  const { name } = test;
  const runTest = test.run.bind(test);
  const ceiling = 5000;
  test.run = async () => {
    try {
      await runTest();
      if (Object.values(test.subTimes()).every((score) => score >= ceiling)) {
        throw new Error(`it scored the ceiling of ${ceiling}, so it took no measurable time`);
      }
      spectax.send({ name, score: test.score });
    } catch (error) {
      spectax.send({ name, error: String(error) });
      throw error;
    }
  };
}
