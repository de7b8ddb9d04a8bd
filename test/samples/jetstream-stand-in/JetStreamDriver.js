// Scores here are made up from what each test returns, so that a test can know them beforehand.

class WholeBenchmark {
  constructor(name, iterations) {
    Object.assign(this, { name, iterations, plan: { files: [`./${name}.js`] } });
    this.source = read(this.plan.files[0]);
  }

  get loop() {
    const later = "globalThis.setTimeout ?? ((done) => done())";
    return `new Promise((done) => (${later})(done)).then(() => finish(main()))`;
  }

  async run() {
    this.score = await new Promise((finish) => {
      JetStream.finish = finish;
      JetStream.runCode([this.source, this.loop]);
    });
  }

  subTimes() {
    return { Only: this.score };
  }
}

class DefaultBenchmark extends WholeBenchmark {
  get loop() {
    return `(async () => {
      const test = new Benchmark(${this.iterations});
      for (let i = 0; i < ${this.iterations}; i++) {
        test.prepareForNextIteration?.();
        await test.runIteration();
      }
      finish(test.validate());
    })()`;
  }
}

class AsyncBenchmark extends DefaultBenchmark {}

globalThis.JetStream = {
  benchmarks: [
    ["whole", WholeBenchmark],
    ["sort", DefaultBenchmark, 12],
    ["lost", DefaultBenchmark, 4],
    ["await", AsyncBenchmark, 8],
  ]
    .filter(([name]) => globalThis.testList?.includes(name) ?? true)
    .map(([name, Kind, iterations]) => new Kind(name, iterations)),

  async initialize() {},
  prepareToRun() {},

  async start() {
    for (const test of this.benchmarks) await test.run();
    const product = this.benchmarks.reduce((all, { score }) => all * score, 1);
    print(`Total ${product ** (1 / this.benchmarks.length)}`);
  },

  runCode(scripts) {
    const realm = Realm.createAllowCrossRealmAccess();
    Realm.global(realm).finish = this.finish;
    for (const script of scripts) Realm.eval(realm, script);
    return realm;
  },
};
