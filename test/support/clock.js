// A clock in the engine that only the work moves, so that a figure is exact on any machine.

import { scratchFile } from "./cli.js";

/** It runs in the engine, once the harness has loaded. */
function scriptClock(callMs, readingMs) {
  const { spectax } = globalThis;
  const { serve, actions } = spectax;
  const { tearDown } = actions;
  let time = 0;
  spectax.now = () => (time += readingMs);
  globalThis.advanceClock = (ms) => void (time += ms);

  // A script's driver then times empty calls until 2 ms have passed.
  actions.tearDown = (...args) => ((readingMs = 2), tearDown(...args));

  const ticking = (run) => () => ((time += callMs), run());
  spectax.serve = (subtests, end) => {
    for (const subtest of Object.values(subtests)) {
      const timeOf = subtest.time;
      subtest.time = ({ run }, iterations) => timeOf({ run: ticking(run) }, iterations);
    }
    serve(subtests, end);
  };
}

/**
 * Puts a script's job on that clock. Each call takes `callMs`, and whatever it gives to
 * `advanceClock`. A reading takes `readingMs`. No slowdown could show on it, so the check of
 * sensitivity is left out.
 */
export function onScriptedClock(job, callMs = 0, readingMs = 0) {
  const clock = scratchFile("clock.js", `(${scriptClock})(${callMs}, ${readingMs})`);
  const { workload } = job;
  const argumentsFor = (tests) => workload.argumentsFor(tests).toSpliced(1, 0, clock);
  return { ...job, workload: { ...workload, argumentsFor, isUsersOwn: false } };
}
