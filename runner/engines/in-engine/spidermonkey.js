// js spidermonkey.js SCRIPT... [-- ARGUMENT...]
//
// Runs scripts as d8 does.

{
  /** @type {{ scriptArgs: string[], newGlobal(): { evaluate(source: string): unknown } }} */
  const { scriptArgs: given, newGlobal } = /** @type {never} */ (globalThis);
  const end = given.includes("--") ? given.indexOf("--") : given.length;
  /** @type {Record<number, ReturnType<typeof newGlobal>>} */
  const realms = {};
  let count = 0;

  Object.assign(globalThis, {
    arguments: given.slice(end + 1),
    // It would look beside the calling script, and the drivers are not beside their suites.
    readRelativeToScript: (/** @type {string} */ path) => read(path),
    /** @type {typeof Realm} */
    Realm: {
      createAllowCrossRealmAccess: () => ((realms[++count] = newGlobal()), count),
      global: (realm) => realms[realm],
      eval: (realm, source) => realms[realm].evaluate(source),
      dispose: (realm) => delete realms[realm],
    },
  });
  /** @type {(() => void)[]} The shell has no event loop. */
  const tasks = [];
  /** @type {ShellExtras} */
  const extras = { later: (task) => tasks.push(task) };
  Object.defineProperty(globalThis, "spectaxShell", { value: extras });
  const drainJobQueue = Reflect.get(globalThis, "drainJobQueue");

  for (const script of given.slice(0, end)) load(script);
  for (drainJobQueue(); tasks.length > 0; drainJobQueue()) tasks.shift()?.();
}
