// Loaded after a user's script, to learn how to time it. It then tries one call of one benchmark.

spectax.wait(
  (async () => {
    const { owner, timed, handler, setup, untimed, hasExports, skippedHooks } =
      await spectaxScript.findBenchmarks();
    const isGenerator = (/** @type {string} */ name) =>
      /Generator/.test(Reflect.get(timed[name], Symbol.toStringTag));
    const names = Object.keys(timed);
    const generators = names.filter(isGenerator);
    const hasSetup = setup !== undefined;
    const hasHandler = handler !== undefined;
    spectax.send({
      found: { names, untimed, hasExports, hasSetup, hasHandler, skippedHooks, generators },
    });

    const { trial, prepare, finish, digestOf } = spectaxScript;
    /** @type {unknown} A script that is timed whole has only its output, less any stack's frames. */
    let result = trial.printed.replace(/^\s+at .*\n?/gm, "") || undefined;
    if (names.length > 0) {
      /** @type {unknown[]} */
      let state = [];
      await prepare(async () => {
        state = [await setup?.call(owner)].filter((value) => value !== undefined);
      });
      const benchmark = timed[trial.benchmark || names[0]];
      await finish(async () => {
        for (let left = handler?.requestCount ?? 1; left > 0; left--)
          result = await benchmark.call(owner, ...state);
      });
    }

    /** @param {object} object A module's exports, which a bundle imitates with getters. */
    const mayBeModule = (object) =>
      Object.prototype.toString.call(object) === "[object Module]" ||
      (!globalThis.ArrayBuffer.isView(object) &&
        Object.keys(object)
          .slice(0, 2)
          .some((key) => Object.getOwnPropertyDescriptor(object, key)?.get));
    const digest = digestOf([result], mayBeModule);
    const shown = Object(result) === result ? "" : String(result).slice(0, 80);
    const { usedStandIns: standIns = [], timers } = spectaxScript;
    const needsTimers = timers?.wereNeeded ?? false;
    const statuses = handler?.answers.map(({ status }) => status) ?? [];
    spectax.send({
      end: {
        standIns,
        needsTimers,
        statuses,
        result: result === undefined ? undefined : { digest, shown },
      },
    });
  })().catch(spectaxScript.fail),
);
