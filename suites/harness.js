// The engine's side of the protocol in runner/engines/worker.ts. It is loaded first, because
// the code under test may replace the shell's globals.

/** @type {Harness} */
globalThis.spectax = (() => {
  const [write, readLine] = [print, readline];
  const token = readLine() ?? "";
  // A study of coarse-timer gives every arm a clock that it does not touch.
  const now = (performance.exactNow ?? performance.now).bind(performance);
  const { parse, stringify } = JSON;
  const { Promise } = globalThis;
  /** @type {unknown[]} A compiler may delete work whose result goes nowhere. */
  const kept = [null];

  // A shell runs until nothing is pending. A page cannot tell, so it is told.
  /** @type {Harness["wait"]} */
  const wait = Reflect.get(globalThis, "keepOpenFor") ?? (() => {});

  /** @type {ShellExtras} */
  const shell = Reflect.get(globalThis, "spectaxShell") ?? {};
  const memoryUsage = Reflect.get(globalThis, "d8")?.memoryUsage ?? shell.memoryUsage;
  // d8 follows the heap's peak from the first call on.
  if (!shell.memoryUsage) memoryUsage?.();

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
      const preparation = subtest.prepare?.();
      if (preparation) await preparation;
      const start = now();
      kept[0] = await subtest.run();
      ms += now() - start;
    }
    return ms;
  }

  /** @type {<T>(work: T | Promise<T>, answer: (value: T) => object) => object} */
  const once = (work, answer) => (work instanceof Promise ? work.then(answer) : answer(work));

  /** @type {Harness["actions"]} */
  const actions = {
    setUp: (subtest) => once(subtest.setUp(), () => ({})),
    turn(subtest, { iterations }) {
      const timing = subtest.time ?? (subtest.isAsync || subtest.prepare ? timeEach : time);
      return once(timing(subtest, iterations), (ms) => ({ ms }));
    },
    tearDown(subtest) {
      const memory = memoryUsage?.();
      return once(subtest.tearDown(), () => ({ memory, calls: subtest.calls }));
    },
  };

  /** @type {Harness["serve"]} */
  function serve(subtests, end) {
    for (let line; (line = readLine());) {
      const request = parse(line);
      const subtest = subtests[request.name];
      if (!subtest) throw new Error(`the test has no subtest named ${request.name}`);
      const answer = actions[request.action](subtest, request);
      // The shell's event loop has to run meanwhile.
      if (answer instanceof Promise)
        return wait(answer.then(send).then(() => serve(subtests, end)));
      send(answer);
    }
    end?.();
  }

  return { now, send, serve, wait, actions, shell };
})();
