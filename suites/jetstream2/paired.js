// Hands the test that the argument names to the harness, loaded by JetStream's own driver.

Object.assign(globalThis, { testList: Reflect.get(globalThis, "arguments") });
load("cli.js");

/**
 * @typedef {{ runIteration(): unknown; prepareForNextIteration?(): void; validate?(): void }} Code
 */

JetStream.start = () => spectax.wait(serveTest());

async function serveTest() {
  const [test] = JetStream.benchmarks;
  if (!(test instanceof DefaultBenchmark)) {
    const { name, run } = /** @type {JetStreamTest} */ (test);
    const whole = { setUp() {}, run: run.bind(test), isAsync: true, tearDown() {} };
    return spectax.serve({ [name]: whole });
  }

  // Without its timing loop the run never finishes, so the driver leaves the realm to us.
  /** @type {number} */
  const realm = await new Promise((resolve, reject) => {
    const runCode = JetStream.runCode.bind(JetStream);
    JetStream.runCode = (scripts) => {
      const loaded = runCode(scripts.slice(0, -1));
      resolve(loaded);
      return loaded;
    };
    test.run().catch(reject);
  });
  const isAsync = test instanceof AsyncBenchmark;
  Realm.eval(realm, `globalThis.spectaxCode = new Benchmark(${isAsync ? "" : test.iterations})`);
  const code = /** @type {Code} */ (Realm.global(realm).spectaxCode);
  spectax.serve({
    [test.name]: {
      setUp() {},
      prepare: code.prepareForNextIteration?.bind(code),
      run: () => code.runIteration(),
      isAsync,
      tearDown: () => code.validate?.(),
    },
  });
}
