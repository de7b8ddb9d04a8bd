// Lets the runner start and stop V8's sampler. It is loaded just after the harness.

{
  const { d8, console, writeFile } = /** @type {Record<string, any>} */ (globalThis);
  const { profile, profileEnd } = console;

  /** @type {NonNullable<ShellExtras["sampler"]>} */
  const sampler = spectax.shell.sampler ?? {
    start: () => profile(),
    save(path) {
      d8.profiler.setOnProfileEndListener((/** @type {string} */ json) => writeFile(path, json));
      profileEnd();
    },
  };

  // A sampler does not know all of the optimised code that was made before it started.
  sampler.start();
  let isSampling = true;

  spectax.actions.startSampling = () => {
    if (!isSampling) sampler.start();
    isSampling = true;
    return {};
  };
  spectax.actions.saveSamples = (_, { path }) => {
    sampler.save(path);
    isSampling = false;
    return {};
  };
}
