// Has the tracer record each probe at two indices, in each tier.
// Its arguments name the probes; with none, it takes all.

/** @type {string[]} */
const probeNames = Reflect.get(globalThis, "arguments") ?? [];

for (const name of probeNames.length > 0 ? probeNames : Object.keys(probes)) {
  const {
    make,
    stride,
    code,
    train,
    prepare = (a) => a,
    via = (f) => f,
    onlyIn,
    marksItself,
  } = probes[name];
  const [first, second] = [40, 59];

  for (const tier of onlyIn ? [onlyIn] : tiers.names) {
    const container = make();
    const f = tiers.compile(tier, code, (f) => {
      train?.(f, container);
      for (const index of [first, second]) via(f)(prepare(container, index), index);
    });

    const call = via(f);
    let reached = tiers.isIn(tier, f);
    // Rehearsals settle the inline caches, so that both traces take one path.
    for (const isTracing of [false, false, true]) {
      for (const index of [first, second]) {
        const receiver = prepare(container, index);
        tiers.isTracing = isTracing;
        if (marksItself) f(receiver, index);
        else tiers.callTraced(call, receiver, index);
        tiers.isTracing = false;
        reached &&= tiers.isIn(tier, f);
      }
    }
    spectax.send({ probe: name, tier, reached, distance: (second - first) * stride });
  }
}
