// Finds what there is to time in a script: its exported functions, or else its run().

spectaxScript.findBenchmarks = async () => {
  await spectaxScript.finish(() => spectaxScript.loaded);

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
  const exported = { ...owner, ...named };
  const declared = functionsOf({
    run: typeof run === "undefined" ? undefined : run,
    setup: typeof setup === "undefined" ? undefined : setup,
    teardown: typeof teardown === "undefined" ? undefined : teardown,
    ...functionsOf(spectaxScript.declared ?? {}),
  });
  for (const name of spectaxScript.ownHooks) delete declared[name];

  const {
    setup: before = declared.setup,
    teardown: after = declared.teardown,
    run: exportedRun,
    ...others
  } = functionsOf(exported);
  /** @type {UsersFunction | undefined} */
  const only = [exportedRun, functionsOf({ main }).main, declared.run].find(Boolean);
  return {
    owner,
    timed: only ? { run: only } : others,
    untimed: only ? Object.keys(others) : [],
    hasExports: Object.keys(exported).length > 0 || (main !== undefined && !isPlain),
    setup: before,
    teardown: after,
  };
};
