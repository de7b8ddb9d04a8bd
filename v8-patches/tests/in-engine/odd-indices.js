// Prints what every probe does at awkward indices, in every tier. A mask must change none of it.

const indices = [
  0,
  1,
  62,
  63,
  64,
  65,
  79,
  -1,
  -0,
  1.5,
  NaN,
  "3",
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 + 1,
];

function outcomeOf(f, container, index) {
  try {
    const result = f(container, index);
    const { buffer } = container;
    return `${result} ${buffer ? new Uint8Array(buffer) : Object.entries(container)}`;
  } catch (error) {
    return error.name;
  }
}

for (const [name, { make, code, train, via = (f) => f }] of Object.entries(probes)) {
  for (const tier of tiers.namesFor(code)) {
    for (const index of indices) {
      // Once as compiled code first meets the index, and once compiled to expect it.
      for (const expected of [5, index]) {
        const f = tiers.compile(tier, code, (f) => {
          train?.(f, make());
          outcomeOf(via(f), make(), expected);
        });
        const outcome = outcomeOf(via(f), make(), index);
        // A wrong mask can show as nothing but a deoptimisation.
        print(`${name}, ${tier}, ${index}: ${tiers.isIn(tier, f)} ${outcome}`);
      }
    }
  }
}
