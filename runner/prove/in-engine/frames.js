// In a browser: reports on the page, then touches memory in it or in a frame, as ballast.js does.

{
  /** @type {{ crossOriginIsolated: boolean, ballastIn(host: string): Promise<() => unknown> }} */
  const page = /** @type {never} */ (globalThis);

  let step = Infinity;
  for (let steps = 0, last = performance.now(); steps < 200;) {
    const now = performance.now();
    if (now > last) [step, steps] = [Math.min(step, now - last), steps + 1];
    last = now;
  }
  spectax.send({ isIsolated: page.crossOriginIsolated, clockStep: Math.round(step * 1000) });

  const hosts = { page: "shell.test", "same-site": "sub.shell.test", "cross-site": "other.test" };
  const subtests = Object.entries(hosts).map(async ([name, host]) => {
    return [name, { setUp() {}, run: await page.ballastIn(host), isAsync: true, tearDown() {} }];
  });
  spectax.wait(Promise.all(subtests).then((entries) => spectax.serve(Object.fromEntries(entries))));
}
