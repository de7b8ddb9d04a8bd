// Loads JetStream 3's driver, as its cli.js does, for the tests that the arguments name.

load("utils/shell-config.js");
load("utils/params.js");
load("JetStreamDriver.js");

{
  /** @type {string[]} */
  const names = Reflect.get(globalThis, "arguments") ?? [];
  // Its own selection would take a name such as Sunspider for a tag.
  if (names.length > 0)
    Object.assign(globalThis, { JetStream: new Driver(names.map(findBenchmarkByName)) });

  /** @param {unknown} test */
  const hasIterations = (test) => test instanceof DefaultBenchmark;

  /** @type {typeof spectaxJetStream} */
  const shared = {
    driver: Reflect.get(globalThis, "JetStream"),
    hasIterations,
    workOf(test) {
      if (!hasIterations(test)) return { warmup: 0, total: 1 };
      const total = Math.max(Math.round(test.iterations / 6), 2);
      return { warmup: Math.ceil(total / 4), total };
    },
  };
  Object.assign(globalThis, { spectaxJetStream: shared });
}
