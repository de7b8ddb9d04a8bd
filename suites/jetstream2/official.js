// Runs the tests that the arguments name under JetStream's own cli.js, and passes on its scores.

Object.assign(globalThis, { testList: Reflect.get(globalThis, "arguments") });
// It starts only when this script has ended.
load("cli.js");

const startJetStream = JetStream.start.bind(JetStream);
JetStream.start = () => spectax.wait(startJetStream());

for (const test of JetStream.benchmarks) spectaxPassOnScore(test, () => test.subTimes());
