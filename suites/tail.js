// Lets the runner have calls timed one by one. It is loaded just after the harness.

{
  const { now } = spectax;
  /** @type {unknown[]} A compiler may delete work whose result goes nowhere. */
  const kept = [null];

  const stepOfClock = () => {
    const start = now();
    for (let time; ;) if ((time = now()) > start) return time - start;
  };
  const clockStepMs = Math.min(...Array.from({ length: 10 }, stepOfClock));

  /** @type {(subtest: Subtest, ms: Float64Array) => Promise<void>} */
  const timeEach = async (subtest, ms) => {
    for (let i = 0; i < ms.length; i++) {
      if (subtest.prepare) await subtest.prepare();
      const start = now();
      kept[0] = subtest.isAsync ? await subtest.run() : subtest.run();
      ms[i] = now() - start;
    }
  };

  // A tenant's requests are timed from outside.
  spectax.actions.timeCalls ??= async (subtest, { iterations }) => {
    const ms = new Float64Array(iterations);
    const work = () => timeEach(subtest, ms);
    await (typeof spectaxScript === "undefined" ? work() : spectaxScript.finish(work));
    return { clockStepMs, ms: [...ms] };
  };
}
