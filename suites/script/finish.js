// Waits for the work that a script sets off and does not return. It is loaded before the script.

{
  const { now, shell } = spectax;
  const { Promise, WebAssembly } = /** @type {Record<string, any>} */ (globalThis);
  const [write, exit] = [print, quit];

  /** Longer timers are left to fire later. An interval never ends, so the sleep has a limit too. */
  const patience = {
    untimed: { longestTimerMs: 500, sleepMs: 500 },
    // A tenant's timers fire in its later requests.
    timed: { longestTimerMs: 50, sleepMs: spectax.isTenant ? 0 : 3000 },
  };
  /** Timers that set each other for ever may never sleep. */
  const longestChainMs = 10_000;

  // No event loop counts these among its requests.
  let compilations = 0;
  for (const name of WebAssembly ? ["compile", "instantiate"] : []) {
    const start = WebAssembly[name];
    WebAssembly[name] = (/** @type {unknown[]} */ ...args) => {
      compilations++;
      return start(...args).finally(() => compilations--);
    };
  }

  const timers = shell.watchTimers?.(patience.untimed.longestTimerMs) ?? spectaxScript.timers;

  /** @typedef {typeof patience.timed} Patience */

  /** @param {Patience} patience */
  const pending = ({ longestTimerMs }) => ({
    timers: timers?.count(longestTimerMs) ?? 0,
    requests: (shell.countRequests?.() ?? 0) + compilations,
  });

  /**
   * A turn of the event loop is sleep if it ran no callback. Its length cannot tell: work may be
   * brief, and another process may take the CPU from a sleeper.
   * @param {ReturnType<typeof pending>} before
   * @param {Patience} patience
   */
  const settle = async (before, patience) => {
    const start = now();
    /** @type {number | undefined} The count of callbacks, while only timers are left. */
    let asleepAt;
    for (let slept = 0, last = start; ;) {
      await new Promise((/** @type {() => void} */ resolve) => shell.later?.(resolve));
      const left = pending(patience);
      const isBusy = left.requests > before.requests;
      if (!isBusy && left.timers <= before.timers) return { slept, hasEnded: true };
      const [callbacks, time] = [timers?.callbacks(), now()];
      if (!isBusy && callbacks === asleepAt) slept += time - last;
      if (!isBusy && (slept >= patience.sleepMs || time - start >= longestChainMs))
        return { slept, hasEnded: false };
      [last, asleepAt] = [time, isBusy ? undefined : callbacks];
    }
  };

  /** @type {ReturnType<typeof pending> | undefined} */
  let beforeLoading = pending(patience.untimed);

  spectaxScript.sleptMs = 0;

  spectaxScript.prepare = async (work) => {
    const before = beforeLoading ?? pending(patience.untimed);
    beforeLoading = undefined;
    await work();
    const { slept } = await settle(before, patience.untimed);
    spectaxScript.sleptMs += slept;
  };

  let endless = 0;

  spectaxScript.finish = async (work) => {
    spectaxScript.timers?.stayAwake();
    const before = pending(patience.timed);
    await work();
    const { slept, hasEnded } = await settle(before, patience.timed);
    // The first call may start an interval. If others do too, every turn would wait as long.
    if (!hasEnded && ++endless > 1) patience.timed.sleepMs = 0;
    return slept;
  };

  spectaxScript.fail = (error) => {
    // The runner takes indented lines for noise.
    const frames = String(Object(error).stack).match(/\S.*code\.js:\d+.*/g) ?? [];
    write([`\nUncaught ${String(error).replace(/\s+/g, " ")}`, ...frames.slice(0, 4)].join("\n"));
    exit(1);
  };
}
