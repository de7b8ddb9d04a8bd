// Hands a user's benchmarks to the harness.

{
  const { now, shell } = spectax;
  const { finish, fail } = spectaxScript;
  /** @type {unknown[]} A compiler may delete work whose result goes nowhere. */
  const kept = [null];

  /** @typedef {(call: () => unknown, iterations: number) => void | Promise<void>} Loop */

  /** @type {Loop} */
  const repeat = (call, iterations) => {
    for (let i = 0; i < iterations; i++) kept[0] = call();
  };

  /** @type {(call: () => unknown, iterations: number) => Promise<void>} */
  const repeatAwaiting = async (call, iterations) => {
    for (let i = 0; i < iterations; i++) kept[0] = await call();
  };

  /** @type {(loop: Loop, empty: () => unknown) => Promise<number>} The best of several tries. */
  const costOfNothing = async (loop, empty) => {
    const iterations = 10_000;
    let least = Infinity;
    for (let tries = 0; tries < 20; tries++) {
      const start = now();
      await loop(empty, iterations);
      least = Math.min(least, now() - start);
    }
    return least / iterations;
  };

  /** @type {(benchmark: UsersFunction, script: Benchmarks) => Subtest} */
  const subtestOf = (benchmark, { owner, setup, teardown }) => {
    /** @type {unknown[]} What setup() returned, if anything. */
    let state = [];
    let loop = repeat;
    /** @type {Subtest} */
    const subtest = {
      run: benchmark,

      async setUp() {
        await finish(async () => {
          state = [await setup?.call(owner)].filter((value) => value !== undefined);
        });
        if (owner || state.length > 0) subtest.run = benchmark.bind(owner, ...state);
        await finish(() => {
          const first = subtest.run.call(undefined);
          if (typeof Object(first).then === "function") loop = repeatAwaiting;
          return first;
        });
      },

      async time({ run }, iterations) {
        let start = 0;
        const slept = await finish(() => ((start = now()), loop(run, iterations)));
        return now() - start - slept;
      },

      async tearDown() {
        const result = spectaxScript.digestOf(kept[0]);
        await finish(() => teardown?.call(owner, ...state));
        const emptyMs = await costOfNothing(loop, loop === repeat ? () => {} : async () => {});
        subtest.calls = { emptyMs, result, takesArgument: benchmark.length > state.length };
      },
    };
    return subtest;
  };

  /** @param {Benchmarks} script */
  const serve = (script) => {
    // An error is caught where its stack still leads to the user's lines.
    for (const [name, act] of Object.entries(spectax.actions)) {
      spectax.actions[name] = (...args) => Promise.resolve(act(...args)).catch(fail);
    }
    const subtests = Object.entries(script.timed).map(([name, benchmark]) => [
      name,
      subtestOf(benchmark, script),
    ]);
    spectax.serve(Object.fromEntries(subtests), shell.end ?? spectaxScript.timers?.stop);
  };

  spectax.wait(spectaxScript.findBenchmarks().then(serve).catch(fail));
}
