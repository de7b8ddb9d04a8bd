// Loaded after a user's script, to learn how to time it. It then tries one call of each benchmark.

spectax.wait(
  (async () => {
    const { owner, timed, untimed, hasExports, setup } = await spectaxScript.findBenchmarks();
    const isGenerator = (/** @type {string} */ name) =>
      /Generator/.test(Reflect.get(timed[name], Symbol.toStringTag));
    const names = Object.keys(timed);
    spectax.send({ names, untimed, hasExports, generators: names.filter(isGenerator) });

    if (names.length > 0) {
      /** @type {unknown} */
      let state;
      await spectaxScript.finish(async () => (state = await setup?.call(owner)));
      for (const name of names) await spectaxScript.finish(() => timed[name].call(owner, state));
    }
    spectax.send({ standIns: spectaxScript.usedStandIns ?? [] });
  })().catch(spectaxScript.fail),
);
