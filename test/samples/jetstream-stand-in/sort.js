globalThis.Benchmark = class {
  constructor(iterations) {
    this.left = iterations;
  }

  prepareForNextIteration() {
    this.numbers = Array.from({ length: 5000 }, (_, n) => (n * 7919) % 5003);
  }

  runIteration() {
    this.numbers.sort((a, b) => a - b);
    this.numbers = null;
    this.left--;
  }

  validate() {
    if (this.left !== 0) throw new Error("it ran the wrong number of times");
    return 123.456789;
  }
};
