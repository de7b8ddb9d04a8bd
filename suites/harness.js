// The engine's side of the protocol in runner/engines/worker.ts. It is loaded first, because
// the code under test may replace the shell's globals.

/** @type {Harness} */
globalThis.spectax = (() => {
  const [write, readLine] = [print, readline];
  const token = readLine() ?? "";
  // A study of coarse-timer gives every arm a clock that it does not touch.
  const now = (performance.exactNow ?? performance.now).bind(performance);
  const { parse, stringify } = JSON;
  /** @type {unknown[]} A compiler may delete work whose result goes nowhere. */
  const kept = [null];

  // A shell runs until nothing is pending. A page cannot tell, so it is told.
  /** @type {Harness["wait"]} */
  const wait = Reflect.get(globalThis, "keepOpenFor") ?? (() => {});

  /** @param {object} message */
  function send(message) {
    // The code under test may have left a line unfinished.
    write(`\n@spectax${token} ${stringify(message)}`);
  }

  /**
   * @param {Subtest} subtest
   * @param {number} iterations
   */
  function time(subtest, iterations) {
    const start = now();
    for (let i = 0; i < iterations; i++) kept[0] = subtest.run();
    return now() - start;
  }

  /**
   * @param {Subtest} subtest
   * @param {number} iterations
   */
  async function timeEach(subtest, iterations) {
    let ms = 0;
    for (let i = 0; i < iterations; i++) {
      subtest.prepare?.();
      const start = now();
      kept[0] = await subtest.run();
      ms += now() - start;
    }
    return ms;
  }

  /** @param {Record<string, Subtest>} subtests */
  function serve(subtests) {
    for (let line; (line = readLine());) {
      const { action, name, iterations } = parse(line);
      const subtest = subtests[name];
      if (!subtest) throw new Error(`the test has no subtest named ${name}`);
      if (action === "setUp") subtest.setUp();
      if (action === "tearDown") subtest.tearDown();
      if (action === "turn" && (subtest.isAsync || subtest.prepare)) {
        // The shell's event loop has to run meanwhile.
        const turn = timeEach(subtest, iterations).then((ms) => {
          send({ ms });
          serve(subtests);
        });
        return wait(turn);
      }
      send(action === "turn" ? { ms: time(subtest, iterations) } : {});
    }
  }

  return { now, send, serve, wait };
})();
