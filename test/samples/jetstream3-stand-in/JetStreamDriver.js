// What suites/jetstream3 uses of the driver. A score is made up, from a test's number of iterations.

class DefaultBenchmark {
  preloadEntries = [];
  preIterationCode = "benchmark.prepareForNextIteration?.();";

  constructor(name, iterations, file = `./${name}.js`) {
    Object.assign(this, { name, iterations, files: [file] });
  }

  get benchmarkArguments() {
    return { iterationCount: this.iterations };
  }

  get runnerCode() {
    return `(async () => {
      const benchmark = new Benchmark(${JSON.stringify(this.benchmarkArguments)});
      await benchmark.init?.();
      for (let i = 0; i < ${this.iterations}; i++) {
        ${this.preIterationCode}
        await benchmark.runIteration(i);
      }
      benchmark.validate(${this.iterations});
      return ${this.iterations};
    })().then(top.currentResolve, top.currentReject)`;
  }

  async run() {
    const realm = Realm.createAllowCrossRealmAccess();
    const results = await new Promise((currentResolve, currentReject) => {
      Realm.global(realm).top = { currentResolve, currentReject };
      for (const script of [read(this.files[0]), this.runnerCode]) Realm.eval(realm, script);
    });
    this.processResults(results);
    Realm.dispose(realm);
  }

  processResults(results) {
    this.score = results;
  }

  subScores() {
    return { Only: this.score };
  }
}

class AsyncBenchmark extends DefaultBenchmark {
  preIterationCode = "await benchmark.prepareForNextIteration?.();";
}

class GroupedBenchmark extends DefaultBenchmark {
  benchmarks = ["a", "b"].map((name) => new AsyncBenchmark(name, 24, "./steps.js"));

  async run() {
    for (const member of this.benchmarks) await member.run();
    this.score = 1;
  }
}

const tests = [
  new AsyncBenchmark("steps", 40),
  new DefaultBenchmark("lost", 40),
  new GroupedBenchmark("group", 0, "./steps.js"),
];

globalThis.findBenchmarkByName = (name) => tests.find((test) => test.name === name);

class Driver {
  constructor(benchmarks) {
    this.benchmarks = benchmarks;
  }

  async initialize() {}

  async start() {
    for (const test of this.benchmarks) await test.run();
  }
}

globalThis.JetStream = new Driver(tests);
