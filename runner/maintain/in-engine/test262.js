// Runs each test262 test that the runner names in a new realm, and answers with how it ended.

/** @returns {any} The host's object, `$262`, of a new realm. */
function newHost() {
  const realm = Realm.createAllowCrossRealmAccess();
  const global = Realm.global(realm);
  return (global.$262 = {
    realm,
    global,
    createRealm: newHost,
    evalScript: (/** @type {string} */ source) => Realm.eval(realm, source),
    detachArrayBuffer: new Function("buffer", "%ArrayBufferDetach(buffer)"),
  });
}

/** @param {any} error */
const nameOf = (error) => String(error?.constructor?.name ?? typeof error);

const runMicrotasks = new Function("%PerformMicrotaskCheckpoint()");

/** @param {{ path: string, harness: string[], flags: string[] }} test */
function endingOf({ path, harness, flags }) {
  const host = newHost();
  let ending = flags.includes("async") || flags.includes("module") ? "unfinished" : "normal";
  host.global.print = (/** @type {string} */ text) => {
    if (text === "Test262:AsyncTestComplete") ending = "normal";
  };
  try {
    for (const file of harness) host.evalScript(read(file));
    if (flags.includes("module")) {
      host.evalScript(`import(${JSON.stringify(path)})`).then(
        () => flags.includes("async") || (ending = "normal"),
        (/** @type {unknown} */ error) => (ending = nameOf(error)),
      );
    } else {
      host.evalScript((flags.includes("onlyStrict") ? '"use strict";' : "") + read(path));
    }
  } catch (error) {
    ending = nameOf(error);
  }
  runMicrotasks();
  Realm.dispose(host.realm);
  return ending;
}

for (let line; (line = readline());) spectax.send({ ending: endingOf(JSON.parse(line)) });
