// Runs each part's warm-up and window straight through, with no runner to give turns.

spectax.serve = (parts) => {
  for (const [name, part] of Object.entries(parts)) {
    const { warmup, window } = Reflect.get(globalThis, "work")[name];
    part.setUp();
    for (let i = 0; i < warmup + window; i++) part.run();
    part.tearDown();
  }
};
