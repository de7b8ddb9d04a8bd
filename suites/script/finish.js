// Waits for the work that a script sets off and does not return. It is loaded before the script.

{
  const { now, shell } = spectax;
  const { Promise, WebAssembly } = /** @type {Record<string, any>} */ (globalThis);
  const [write, exit] = [print, quit];

  /** A turn of the event loop that is shorter than this has run nothing. */
  const idleTurnMs = 0.05;
  /** Timers that outlast this are no part of a call, and are never waited for again. */
  const longestSleepMs = 500;
  let waitsForTimers = true;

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

  /** @type {(before: ReturnType<typeof pending>, waitsForTimers: boolean) => Promise<number>} */
  const settle = async (before, waitsForTimers) => {
    for (let slept = 0, isSleeping = false; ;) {
      const start = now();
      await new Promise((/** @type {() => void} */ resolve) => shell.later?.(resolve));
      const { timers, requests } = pending();
      const ms = now() - start;
      if (isSleeping && ms < idleTurnMs) slept += ms;
      isSleeping = requests <= before.requests;
      if (isSleeping && (timers <= before.timers || !waitsForTimers || slept > longestSleepMs))
        return slept;
    }
  };

  let isLoaded = false;
  const atStart = pending();

  spectaxScript.finish = async (work) => {
    const isLoading = !isLoaded;
    isLoaded = true;
    const before = isLoading ? atStart : pending();
    await work();
    const slept = await settle(before, waitsForTimers);
    if (slept > longestSleepMs && !isLoading) waitsForTimers = false;
    return slept;
  };

  spectaxScript.fail = (error) => {
    // The runner takes indented lines for noise.
    const frames = String(Object(error).stack).match(/(?<=^\s+)at .*code\.js:\d+.*/gm) ?? [];
    write([`\nUncaught ${String(error).replace(/\s+/g, " ")}`, ...frames.slice(0, 4)].join("\n"));
    exit(1);
  };
}
