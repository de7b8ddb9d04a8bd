// Reports which tiers code can reach, and which ways lead to shared memory.

{
  /** @param {() => unknown} attempt */
  const works = (attempt) => {
    try {
      return Boolean(attempt());
    } catch {
      return false;
    }
  };
  const sharedLimits = [3, 1, 1];
  const wasmWays = () => ({
    "a shared WebAssembly.Memory": works(
      () => new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }),
    ),
    "a module with a shared memory": works(
      () => new WebAssembly.Module(wasm.bytesOf(wasm.index, sharedLimits)),
    ),
  });

  /** @type {Probe["code"][]} */
  const sources = [(_, i) => i + 1, wasm.bytesOf(wasm.index)];
  spectax.send({
    tiers: sources.flatMap((source) =>
      tiers.namesFor(source).filter((tier) => {
        const f = tiers.compile(tier, source, (f) => f(null, 1));
        return tiers.isIn(tier, f);
      }),
    ),
    sharedMemory: {
      SharedArrayBuffer: works(() => new SharedArrayBuffer(8)),
      ...("WebAssembly" in globalThis && wasmWays()),
    },
  });
}
