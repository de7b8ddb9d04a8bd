// Timers for a shell that has none. d8's own setTimeout ignores its delay, and cannot be cleared.

if (!("clearTimeout" in globalThis)) {
  /** @type {(task: () => void) => unknown} */
  const later =
    Reflect.get(globalThis, "spectaxShell")?.later ?? Reflect.get(globalThis, "setTimeout");
  const now = (performance.exactNow ?? performance.now).bind(performance);

  const resolved = Promise.resolve();

  /** @type {Map<number, { due: number, ms: number, repeats: boolean, call: () => void }>} */
  const timers = new Map();
  let [lastId, soonest, isPolling, callbacks] = [0, Infinity, false, 0];

  /** @param {number} due */
  const expect = (due) => {
    soonest = Math.min(soonest, due);
    if (!isPolling) later(poll);
    isPolling = true;
  };

  /** @param {number} id */
  const fire = (id) => {
    const timer = timers.get(id);
    if (!timer) return;
    if (!timer.repeats) timers.delete(id);
    else expect((timer.due = now() + timer.ms));
    callbacks++;
    timer.call();
  };

  const { Atomics, SharedArrayBuffer } = globalThis;
  const bed = SharedArrayBuffer && new Int32Array(new SharedArrayBuffer(4));
  /** Polls that follow each other this closely, so many times, have the event loop to themselves. */
  const idle = { gapMs: 0.02, polls: 20, longestSleepMs: 1 };
  let [lastPoll, idlePolls] = [0, 0];

  /** Sleeps, so that the kernel's accounts tell waiting from work. */
  const rest = () => {
    const time = now();
    idlePolls = time - lastPoll < idle.gapMs ? idlePolls + 1 : 0;
    if (bed && idlePolls > idle.polls && soonest > time)
      Atomics.wait(bed, 0, 0, Math.min(soonest - time, idle.longestSleepMs));
    return (lastPoll = now());
  };

  const poll = () => {
    const time = rest();
    if (time >= soonest) {
      callbacks++;
      idlePolls = 0;
      const due = [...timers].filter(([, timer]) => timer.due <= time);
      due.sort(([, a], [, b]) => a.due - b.due);
      // Each is a task of its own, so that microtasks run between them.
      for (const [id, timer] of due) {
        timer.due = Infinity;
        later(() => fire(id));
      }
      soonest = [...timers.values()].reduce((least, { due }) => Math.min(least, due), Infinity);
    }
    isPolling = timers.size > 0;
    if (isPolling) later(poll);
  };

  /** @type {(repeats: boolean) => (callback: UsersFunction, delay?: number, ...rest: unknown[]) => number} */
  const setter =
    (repeats) =>
    (callback, delay, ...rest) => {
      const ms = Math.max(Number(delay) || 0, 0);
      const [due, call] = [now() + ms, () => void callback(...rest)];
      timers.set(++lastId, { due, ms, repeats, call });
      expect(due);
      return lastId;
    };
  const clear = (/** @type {number} */ id) => void timers.delete(id);

  const own = {
    count(/** @type {number} */ longestMs) {
      let count = 0;
      for (const { ms } of timers.values()) if (ms <= longestMs) count++;
      return count;
    },
    callbacks: () => callbacks,
    stop: () => timers.clear(),
    stayAwake: () => void (idlePolls = 0),
    wereNeeded: false,
  };
  const functions = {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    queueMicrotask: (/** @type {() => void} */ task) => void resolved.then(() => task()),
  };
  for (const [name, work] of Object.entries(functions)) {
    const isNew = !(name in globalThis);
    Reflect.set(globalThis, name, (/** @type {unknown[]} */ ...args) => {
      if (isNew) own.wereNeeded = true;
      return Reflect.apply(work, undefined, args);
    });
  }
  spectaxScript.timers = own;
  if (typeof spectax === "object") spectax.shell.later = later;
}
