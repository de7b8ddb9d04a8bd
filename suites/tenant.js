// ENGINE tenant.js -- tenant.js HARNESS FILE... SOCKET ROLE
//
// The engine's side of runner/engines/tenants/dispatcher.c. A tenant loads the files, and has the
// socket for its input and output. A host starts a thread for each tenant.

{
  const { d8, Worker, spectaxShell, arguments: words } = /** @type {any} */ (globalThis);
  /** @type {string[]} */
  const [self, harness, ...files] = words;
  const [socket, role] = files.splice(-2);

  /** @type {NonNullable<ShellExtras["connect"]>} */
  const connect = spectaxShell?.connect ?? d8.connect;
  if (!connect) throw new Error("only a d8 with spectax's patches can serve tenants");

  /** @type {NonNullable<ShellExtras["startThread"]>} */
  const startThread =
    spectaxShell?.startThread ??
    ((script, given) => {
      const [path, list] = [script, given].map((each) => JSON.stringify(each));
      new Worker(`globalThis.arguments = ${list}; load(${path})`, { type: "string" });
    });

  /** @param {Exchange} exchange */
  const beHost = (exchange) => {
    while (exchange("") !== undefined)
      startThread(self, [self, harness, ...files, socket, "tenant"]);
  };

  /** @param {Exchange} exchange */
  const beTenant = (exchange) => {
    const shellsOwn = { print, readline };
    let answer = "";
    // The harness keeps the two that it finds.
    Object.assign(globalThis, {
      print: (/** @type {string} */ text) => (answer = text.slice(1)),
      readline: () => exchange(answer),
    });
    load(harness);
    Object.assign(globalThis, shellsOwn);
    spectax.isTenant = true;
    // d8 would print an error that no call throws, and go on.
    if (d8)
      Reflect.set(globalThis, "onerror", (/** @type {unknown[]} */ ...facts) =>
        spectaxScript.fail(facts[4] ?? facts[0]),
      );

    // The dispatcher does the timing, and asks for one request at a time.
    spectax.actions.turn = spectax.actions.timeCalls = async (subtest, { calls = 1 }) => {
      await subtest.time?.(subtest, calls);
      return {};
    };
    for (const file of files) load(file);
  };

  const begin = role === "host" ? beHost : beTenant;
  const exchange = connect(socket);
  if (exchange instanceof Promise) void exchange.then(begin);
  else begin(exchange);
}
