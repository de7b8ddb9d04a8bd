// Has the tracer record each probe with two inputs, in each tier: two indices, or two objects.
// Its arguments name the probes; with none, it takes all.

/** @type {string[]} */
const probeNames = Reflect.get(globalThis, "arguments") ?? [];

for (const name of probeNames.length > 0 ? probeNames : Object.keys(probes)) {
  const probe = probes[name];
  const { make, code, stride = 0, prepare = (a) => a, via = (f) => f, onlyIn } = probe;
  const indices = probe.variesObject ? [1, 1] : [40, 59];

  for (const tier of tiers.namesFor(code).filter((tier) => tier === (onlyIn ?? tier))) {
    const container = make();
    // In an array of objects, which keeps a number's box.
    const containers = [container, probe.variesObject ? make() : container, null];
    /** @param {number} n */
    const inputFor = (n) => prepare(containers[n], indices[n]);
    const f = tiers.compile(tier, code, (f) => {
      probe.train?.(f, container);
      for (const n of [0, 1]) via(f)(inputFor(n), indices[n]);
    });

    // With the young generation empty, no collection moves the containers between their traces.
    gc({ type: "minor" });
    const call = via(f);
    let reached = tiers.isIn(tier, f);
    // Rehearsals settle the inline caches, so that both traces take one path.
    for (const isTracing of [false, false, true]) {
      for (const n of [0, 1]) {
        const receiver = inputFor(n);
        tiers.isTracing = isTracing;
        if (probe.marksItself) f(receiver, indices[n]);
        else tiers.callTraced(call, receiver, indices[n]);
        tiers.isTracing = false;
        reached &&= tiers.isIn(tier, f);
      }
    }
    const bytes = typeof stride === "function" ? stride(tier) : stride;
    spectax.send({ probe: name, tier, reached, distance: (indices[1] - indices[0]) * bytes });
  }
}
