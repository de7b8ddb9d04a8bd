// Loaded after a user's script, to learn how to time it. It then tries one call of each benchmark.

spectax.wait(
  (async () => {
    const { owner, timed, setup, untimed, hasExports, skippedHooks } =
      await spectaxScript.findBenchmarks();
    const isGenerator = (/** @type {string} */ name) =>
      /Generator/.test(Reflect.get(timed[name], Symbol.toStringTag));
    const names = Object.keys(timed);
    spectax.send({
      names,
      untimed,
      hasExports,
      skippedHooks,
      generators: names.filter(isGenerator),
    });

    if (names.length > 0) {
      /** @type {unknown} */
      let state;
      await spectaxScript.prepare(async () => (state = await setup?.call(owner)));
      for (const name of names) await spectaxScript.finish(() => timed[name].call(owner, state));
    }
    const { usedStandIns = [], timers } = spectaxScript;
    spectax.send({ standIns: usedStandIns, needsTimers: timers?.wereNeeded ?? false });
  })().catch(spectaxScript.fail),
);
