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
   * @param {Part} part
   * @param {number} iterations
   */
  function time(part, iterations) {
    const start = now();
    for (let i = 0; i < iterations; i++) kept[0] = part.run();
    return now() - start;
  }

  /**
   * @param {Part} part
   * @param {number} iterations
   */
  async function timeEach(part, iterations) {
    let ms = 0;
    for (let i = 0; i < iterations; i++) {
      part.prepare?.();
      const start = now();
      kept[0] = await part.run();
      ms += now() - start;
    }
    return ms;
  }

  /** @param {Record<string, Part>} parts */
  function serve(parts) {
    for (let line; (line = readLine());) {
      const { action, name, iterations } = parse(line);
      const part = parts[name];
      if (!part) throw new Error(`the test has no part named ${name}`);
      if (action === "setUp") part.setUp();
      if (action === "tearDown") part.tearDown();
      if (action === "turn" && (part.isAsync || part.prepare)) {
        // The shell's event loop has to run meanwhile.
        const turn = timeEach(part, iterations).then((ms) => {
          send({ ms });
          serve(parts);
        });
        return wait(turn);
      }
      send(action === "turn" ? { ms: time(part, iterations) } : {});
    }
  }

  return { now, send, serve, wait };
})();
