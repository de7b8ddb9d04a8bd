// It fails unless every step is awaited, in order, as often as it was told.

globalThis.Benchmark = class {
  log = "";

  constructor({ iterationCount }) {
    this.iterationCount = iterationCount;
  }

  async note(step) {
    for (let i = 0; i < 100; i++) await null;
    this.log += step;
  }

  init() {
    return this.note("init ");
  }

  prepareForNextIteration() {
    return this.note("prepare ");
  }

  runIteration(i) {
    return this.note(`${i} `);
  }

  validate(iterations) {
    const steps = Array.from({ length: this.iterationCount }, (_, i) => `prepare ${i} `);
    if (iterations !== this.iterationCount || this.log !== `init ${steps.join("")}`)
      throw new Error(this.log);
  }
};
