// Gives a page the functions of d8 that the harness and the suites use, and runs the host's scripts.

{
  const base = new URL(".", location.href);
  // The scripts may replace any global.
  const [Request, later] = [XMLHttpRequest, setTimeout.bind(window)];

  /** @type {(name: string, body?: string, isBinary?: boolean) => string} */
  const call = (name, body = "", isBinary = false) => {
    const request = new Request();
    request.open("POST", `${base}${name}`, false);
    // A blocking request cannot ask for bytes, but this encoding has one character for each.
    if (isBinary) request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send(body);
    if (request.status !== 200) throw new Error(request.responseText);
    return request.responseText;
  };

  /** @param {unknown[]} words */
  const print = (...words) => void call("print", words.join(" "));
  const quit = (status = 0) => location.replace(call("quit", String(status)));
  /** @param {unknown} error */
  const fail = (error) => (print(`Uncaught ${String(error)}`), quit(1));

  /** @type {(path: string, mode?: string) => string | Uint8Array} */
  const read = (path, mode) => {
    if (mode !== "binary") return call("read", path);
    return Uint8Array.from(call("read", path, true), (character) => character.charCodeAt(0));
  };

  /** @type {unknown[][]} What each script that is running has thrown. */
  const thrown = [];

  /** @type {(realm: Window, source: string) => void} As a script, so that its classes are global. */
  const evaluate = (realm, source) => {
    thrown.push([]);
    const script = Object.assign(realm.document.createElement("script"), { text: source });
    realm.document.head.appendChild(script).remove();
    const errors = thrown.pop() ?? [];
    if (errors.length > 0) throw errors[0];
  };

  /** @param {Window} realm */
  const equip = (realm) => {
    const load = (/** @type {string} */ path) => evaluate(realm, String(read(path)));
    Object.assign(realm, { print, quit, read, load, readline: () => call("readline") });
    realm.addEventListener("unhandledrejection", ({ reason }) => fail(reason));
    realm.addEventListener("error", ({ error, message }) => {
      if (thrown.length === 0) fail(error ?? message);
      thrown.at(-1)?.push(error ?? message);
    });
  };

  const addFrame = (attributes = {}) =>
    document.body.appendChild(Object.assign(document.createElement("iframe"), attributes));

  /** @type {HTMLIFrameElement[]} */
  const frames = [];
  /** @param {number} realm */
  const windowOf = (realm) => /** @type {Window} */ (frames[realm].contentWindow);
  const Realm = {
    createAllowCrossRealmAccess() {
      equip(windowOf(frames.push(addFrame()) - 1));
      return frames.length - 1;
    },
    // JetStream sets `top`, which a window refuses. The real one has what it would have held.
    global: (/** @type {number} */ realm) =>
      new Proxy(
        {},
        {
          get: (_, key) => Reflect.get(windowOf(realm), key),
          set: (_, key, value) => Reflect.set(windowOf(realm), key, value) || key === "top",
        },
      ),
    eval: (/** @type {number} */ realm, /** @type {string} */ source) =>
      evaluate(windowOf(realm), source),
    dispose: (/** @type {number} */ realm) => frames[realm].remove(),
  };

  /** @param {string} host Returns a function that touches memory in a frame from there. */
  const ballastIn = async (host) => {
    const frame = addFrame({ src: `http://${host}${base.pathname}ballast.html` });
    await new Promise((resolve) => frame.addEventListener("load", resolve));
    return () =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        frame.contentWindow?.postMessage("", "*", [port2]);
      });
  };

  let pending = 0;
  /** @param {Promise<unknown> | void} work */
  const keepOpenFor = (work) => {
    pending++;
    // A task later, so that what the work has set in train can ask too.
    Promise.resolve(work).then(() => later(() => --pending === 0 && quit()), fail);
  };

  const spectaxShell = {
    /** @param {() => void} task A nested timer would be held back for 4 ms. */
    later: (task) => (tasks.push(task), channel.port2.postMessage("")),
  };
  /** @type {(() => void)[]} */
  const tasks = [];
  const channel = new MessageChannel();
  channel.port1.onmessage = () => tasks.shift()?.();

  const main = async () => {
    // The host sees this request close if the page's process dies.
    const alive = await fetch("alive", { method: "POST" });
    const { scripts, given } = await (await fetch("job", { method: "POST" })).json();
    equip(window);
    Object.assign(window, { arguments: given, Realm, ballastIn, keepOpenFor });
    Object.assign(window, { spectaxShell, spectaxAlive: alive });
    for (const script of scripts) evaluate(window, `${read(script)}\n//# sourceURL=${script}`);
  };
  keepOpenFor(main());
}
