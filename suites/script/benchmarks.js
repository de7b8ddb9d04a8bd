// Finds what there is to time in a script: its exported functions, or else its run().

spectaxScript.findBenchmarks = async () => {
  await spectaxScript.prepare(() => spectaxScript.loaded);

  /** @type {(all: object) => Record<string, UsersFunction>} */
  const functionsOf = (all) =>
    Object.fromEntries(
      Object.entries(all).filter(
        ([, value]) =>
          typeof value === "function" && !/^class\b/.test(Function.prototype.toString.call(value)),
      ),
    );

  const { default: main, ...named } = spectaxScript.exported ?? {};
  const isPlain = main instanceof Object && Object.getPrototypeOf(main) === Object.prototype;
  const owner = isPlain ? main : undefined;
  /** @type {Record<string, unknown>} */
  const exported = { ...owner, ...named };
  const globalRun = () =>
    /** @type {UsersFunction} */ (typeof run === "undefined" ? undefined : run);
  const firstRun = globalRun();
  const declared = functionsOf({
    run: globalRun(),
    setup: typeof setup === "undefined" ? undefined : setup,
    teardown: typeof teardown === "undefined" ? undefined : teardown,
    ...functionsOf(spectaxScript.declared ?? {}),
  });
  const skippedHooks = spectaxScript.ownHooks.filter((name) => declared[name] && !exported[name]);
  for (const name of skippedHooks) delete declared[name];

  const {
    setup: before = declared.setup,
    teardown: after = declared.teardown,
    run: exportedRun,
    ...others
  } = functionsOf(exported);
  /** @type {UsersFunction | undefined} */
  const only = [exportedRun, declared.run, functionsOf({ main }).main].find(Boolean);
  return {
    owner,
    timed: only ? { run: only } : others,
    untimed: only ? Object.keys(others) : [],
    hasExports: Object.keys(exported).length > 0 || (main !== undefined && !isPlain),
    skippedHooks,
    latestOf: (benchmark) => (benchmark === firstRun ? globalRun() : benchmark),
    setup: before,
    teardown: after,
  };
};
