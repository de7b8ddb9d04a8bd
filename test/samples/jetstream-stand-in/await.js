globalThis.Benchmark = class {
  steps = 0;

  async runIteration() {
    for (let i = 0; i < 1000; i++) this.steps += await 1;
  }

  validate() {
    if (this.steps !== 8000) throw new Error("it was not awaited");
    return 20;
  }
};
