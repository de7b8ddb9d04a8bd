// With bounds checks omitted, reports for each probe and tier whether an access three places
// past the end lands on element 0.

const pastTheEnd = 67;

function contentsOf(container) {
  if (typeof container === "string") return container;
  const { buffer } = container;
  // The whole buffer, to show a write behind the view.
  return String(buffer ? new Uint8Array(buffer) : container);
}

function observe({ make, code }, tier, index) {
  const container = make();
  const f = tiers.compile(tier, code, (f) => f(make(), 5));
  const reached = tiers.isIn(tier, f);
  if (typeof container !== "string") {
    (container.buffer ? new Uint8Array(container.buffer) : container)[0] = 42;
  }
  return { reached, outcome: `${f(container, index)} ${contentsOf(container)}` };
}

for (const name of globalThis.arguments) {
  const probe = probes[name];
  for (const tier of tiers.namesFor(probe.code)) {
    const [atZero, beyond] = [0, pastTheEnd].map((index) => observe(probe, tier, index));
    const reached = atZero.reached && beyond.reached;
    spectax.send({ name, tier, reached, landsOnZero: atZero.outcome === beyond.outcome });
  }
}

// The compilers treat a constant index, and a constant typed array, apart. Turbofan masks the
// pointer for a small constant, so this one is large.
var constantView = probes["Typed array read"].make();
constantView[0] = 42;
const constants = {
  "constant index": [
    (a) => a[5000],
    () => new Array(5100).fill(7, 0, 5050),
    () => Object.assign(new Array(5100).fill(7, 0, 64), { length: 4990 }),
  ],
  "constant typed array": [(_, i) => constantView[i], () => [], () => []],
};
for (const [name, [code, makeLong, makeShort]] of Object.entries(constants)) {
  for (const tier of tiers.namesFor(code)) {
    const f = tiers.compile(tier, code, (f) => f(makeLong(), 5));
    const short = makeShort();
    short[0] = 42;
    const reached = tiers.isIn(tier, f);
    spectax.send({ name, tier, reached, landsOnZero: f(short, pastTheEnd) === 42 });
  }
}
