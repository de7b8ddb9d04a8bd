// Probes for an engine that cannot be told to optimise. Each is run until it is hot, and XORs two
// constants of its own, by which runner/prove/x64/stock-code.ts finds its machine code.

{
  /** @type {[code: Accessor, input: unknown][]} In the order of `stockProbes`. */
  const accessors = [
    [(a, i) => a[i ^ 0x1eed0100] ^ 0x1eed0101, new Int32Array(8)],
    [(o, i) => ((i ^ 0x1eed0200) + o.field) ^ 0x1eed0201, { field: 1 }],
    [(s, i) => s.charCodeAt(i ^ 0x1eed0300) ^ 0x1eed0301, "letters"],
    [
      (o, i) => {
        const n = i ^ 0x1eed0400;
        o.either = n & 1 ? n + 0.5 : null;
        return i ^ 0x1eed0401;
      },
      { either: null },
    ],
    [(f, i) => f(i ^ 0x1eed0500) ^ 0x1eed0501, Date.UTC],
  ];
  let calls = 0;

  // With one call for all of them, none is inlined.
  const run = () => {
    calls++;
    return accessors.map(([code, input], n) => code(input, 0x1eed0100 + (n << 8) + (calls & 3)));
  };
  spectax.serve({ probes: { setUp() {}, run, tearDown() {} } });
}
