// Waits for the work that a script sets off and does not return. It is loaded before the script.

{
  const { now, shell } = spectax;
  const { Promise, WebAssembly } = /** @type {Record<string, any>} */ (globalThis);
  const [write, exit] = [print, quit];

  /** Timers that outlast these are left to fire later. */
  const longestSleepMs = { untimed: 500, timed: 50 };
  /** Polling makes garbage, whose collection takes less. */
  const longestIdleMs = 1;

  // No event loop counts these among its requests.
  let compilations = 0;
  for (const name of WebAssembly ? ["compile", "instantiate"] : []) {
    const start = WebAssembly[name];
    WebAssembly[name] = (/** @type {unknown[]} */ ...args) => {
      compilations++;
      return start(...args).finally(() => compilations--);
    };
  }

  const pending = () => {
    const { timers = spectaxScript.timers?.count() ?? 0, requests = 0 } = shell.pending?.() ?? {};
    return { timers, requests: requests + compilations };
  };

  /** @type {(before: ReturnType<typeof pending>, patienceMs: number) => Promise<number>} */
  const settle = async (before, patienceMs) => {
    /** @type {number | undefined} How many timers there are, while nothing else is left. */
    let sleepers;
    for (let slept = 0, last = now(); ;) {
      await new Promise((/** @type {() => void} */ resolve) => shell.later?.(resolve));
      const [{ timers, requests }, time] = [pending(), now()];
      if (timers === sleepers && time - last < longestIdleMs) slept += time - last;
      [last, sleepers] = [time, requests > before.requests ? undefined : timers];
      if (sleepers !== undefined && (timers <= before.timers || slept >= patienceMs)) return slept;
    }
  };

  /** @type {ReturnType<typeof pending> | undefined} */
  let beforeLoading = pending();

  spectaxScript.prepare = async (work) => {
    const before = beforeLoading ?? pending();
    beforeLoading = undefined;
    await work();
    await settle(before, longestSleepMs.untimed);
  };

  spectaxScript.finish = async (work) => {
    const before = pending();
    await work();
    const slept = await settle(before, longestSleepMs.timed);
    // Every turn would wait as long.
    if (slept >= longestSleepMs.timed) longestSleepMs.timed = 0;
    return slept;
  };

  spectaxScript.fail = (error) => {
    // The runner takes indented lines for noise.
    const frames = String(Object(error).stack).match(/\S.*code\.js:\d+.*/g) ?? [];
    write([`\nUncaught ${String(error).replace(/\s+/g, " ")}`, ...frames.slice(0, 4)].join("\n"));
    exit(1);
  };
}
