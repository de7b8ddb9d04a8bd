// Hands a user's benchmarks to the harness.

{
  const { now, shell } = spectax;
  const { prepare, finish, fail } = spectaxScript;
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

  /** @param {Loop} loop The best of several tries, each long enough for a browser's clock. */
  const costOfNothing = async (loop) => {
    const done = (async () => {})();
    const empty = loop === repeat ? () => {} : async () => done;
    let least = Infinity;
    for (let tries = 0, iterations = 1000; tries < 5;) {
      const start = now();
      await loop(empty, iterations);
      const ms = now() - start;
      if (ms < 2) iterations *= 2;
      else [least, tries] = [ms / iterations < least ? ms / iterations : least, tries + 1];
    }
    return least;
  };

  /** The runner wants to time the first call itself. */
  let isCold = false;

  /** @type {(benchmark: UsersFunction, script: Benchmarks) => Subtest} */
  const subtestOf = (benchmark, { owner, setup, teardown, latestOf }) => {
    /** @type {unknown[]} What setup() returned, if anything. */
    let state = [];
    let [loop, firstMs] = [repeat, NaN];

    const callFirst = async () => {
      const start = now();
      const slept = await finish(() => {
        const first = benchmark.call(owner, ...state);
        subtest.isAsync = typeof Object(first).then === "function";
        return first;
      });
      firstMs = now() - start;
      if (subtest.isAsync) loop = repeatAwaiting;
      const latest = latestOf(benchmark);
      subtest.run = owner || state.length > 0 ? latest.bind(owner, ...state) : latest;
      return firstMs - slept;
    };

    /** @type {Subtest} */
    const subtest = {
      run: benchmark,

      async setUp() {
        await prepare(async () => {
          state = [await setup?.call(owner)].filter((value) => value !== undefined);
        });
        if (!isCold) await callFirst();
      },

      async time({ run }, iterations) {
        if (Number.isNaN(firstMs)) return callFirst();
        let start = 0;
        const slept = await finish(() => ((start = now()), loop(run, iterations)));
        return now() - start - slept;
      },

      async tearDown() {
        const result = spectaxScript.digestOf(kept[0]);
        await prepare(() => teardown?.call(owner, ...state));
        if (isCold) return;
        const emptyMs = await costOfNothing(loop);
        subtest.calls = {
          emptyMs,
          firstMs,
          result,
          takesArgument: benchmark.length > state.length,
        };
      },
    };
    return subtest;
  };

  /** @param {Benchmarks} script */
  const serve = (script) => {
    // That wait is no part of the start-up.
    spectax.actions.setUp = async (subtest) => {
      await subtest.setUp();
      return { sleptMs: spectaxScript.sleptMs };
    };
    // An error is caught where its stack still leads to the user's lines.
    for (const [name, act] of Object.entries(spectax.actions)) {
      spectax.actions[name] = (subtest, request) => {
        isCold = request.isCold === true;
        return (async () => act(subtest, request))().catch(fail);
      };
    }
    const subtests = Object.entries(script.timed).map(([name, benchmark]) => [
      name,
      subtestOf(benchmark, script),
    ]);
    spectax.serve(Object.fromEntries(subtests), shell.end ?? spectaxScript.timers?.stop);
  };

  spectax.wait(spectaxScript.findBenchmarks().then(serve).catch(fail));
}
