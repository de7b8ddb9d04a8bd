// Calls its client as Speedometer's runner does.

export class BenchmarkRunner {
  constructor(suites, client) {
    Object.assign(this, { suites, client });
  }

  async runMultipleIterations(count) {
    for (let iteration = 0; iteration < count; iteration++) {
      const tests = {};
      for (const suite of this.suites) tests[suite.name] = { total: await this.timeOf(suite) };
      await this.client.didRunSuites({ tests });
    }
  }

  async timeOf(suite) {
    let total = 0;
    for (const step of suite.tests) {
      await this.client.willRunTest(suite, step);
      if (step.error) throw new Error(step.error);
      total += step.ms;
      await this.client.didRunTest(suite, step);
    }
    return total;
  }
}
