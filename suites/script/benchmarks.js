// Finds what there is to time in a script: its run(), a library's task, a handler, or its other exports.

/** A benchmark library's file stops loading at the task that this process times. */
spectaxScript.reachedTask = new Promise((resolve) => (spectaxScript.stopAt = resolve));
/** SpiderMonkey's shell has a run() of its own. */
spectaxScript.shellsRun = Reflect.get(globalThis, "run");

spectaxScript.findBenchmarks = async () => {
  /** @type {unknown} */
  let task;
  await spectaxScript.prepare(async () => {
    const loaded = spectaxScript.loaded?.then(() => spectaxScript.collectTasks?.());
    task = await (loaded && globalThis.Promise.race([spectaxScript.reachedTask, loaded]));
  });
  spectaxScript.isLoaded = true;
  if (task) {
    const { name, run, setup, teardown } = /** @type {Task} */ (task);
    const nothingElse = { owner: undefined, untimed: [], hasExports: false, skippedHooks: [] };
    return { ...nothingElse, timed: { [name]: run }, latestOf: () => run, setup, teardown };
  }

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
  if (declared.run === spectaxScript.shellsRun) delete declared.run;
  const skippedHooks = spectaxScript.ownHooks.filter((name) => declared[name] && !exported[name]);
  for (const name of skippedHooks) delete declared[name];

  const {
    setup: before = declared.setup,
    teardown: after = declared.teardown,
    run: exportedRun,
    ...others
  } = functionsOf(exported);

  // A benchmark may also be named fetch. It takes no argument, unless from setup().
  const isNamedHandler =
    others.fetch && (spectaxScript.requests || (others.fetch.length > 0 && !before));
  const server = [main, isNamedHandler && others].find(
    (each) => typeof Object(each).fetch === "function",
  );
  const handler =
    server && !exportedRun
      ? spectaxScript.benchmarkOfHandler(/** @type {Server} */ (server))
      : undefined;
  // The runner has heard of the tasks, and tries each in a process of its own.
  const leavesToTasks = spectaxScript.hasTasks && !exportedRun;
  /** @type {UsersFunction | undefined} */
  const only = [exportedRun, handler?.serve, declared.run, functionsOf({ main }).main].find(
    Boolean,
  );
  return {
    owner,
    handler,
    timed: leavesToTasks ? {} : only ? { run: only } : others,
    untimed: only ? Object.keys(others).filter((name) => !handler || name !== "fetch") : [],
    hasExports: Object.keys(exported).length > 0 || (main !== undefined && !isPlain),
    skippedHooks,
    latestOf: (benchmark) => (benchmark === firstRun ? globalRun() : benchmark),
    setup: before,
    teardown: after,
  };
};
