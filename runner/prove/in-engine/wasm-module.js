// Assembles the WebAssembly module that every Wasm probe runs in, since d8 reads no text format.

/* exported wasm */
/** @type {Wasm} */
const wasm = (() => {
  const [i32, externref, funcref, length] = [0x7f, 0x6f, 0x70, 64];

  /** @type {(n: number) => number[]} */
  const leb = (n) => (n < 128 ? [n] : [128 | (n & 127), ...leb(n >> 7)]);
  /** @param {number[]} bytes */
  const sized = (bytes) => [...leb(bytes.length), ...bytes];
  /** @type {(id: number, ...entries: number[][]) => number[]} */
  const section = (id, ...entries) => [id, ...sized([entries.length, ...entries.flat()])];
  /** @param {number[]} body */
  const code = (body) => sized([0, ...body, 0x0b]);
  const arrayOfLength = [0x41, 0xc0, 0, 0xfb, 7, 2, 0x0b];

  return {
    index: [0x20, 1],
    constant: (n) => [0x41, n],
    bytesOf: (body, memoryLimits = [0, 1]) =>
      Uint8Array.from([
        ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
        // Types: the probe's, its callee's, and an array of i32.
        ...section(1, [0x60, 2, externref, i32, 1, i32], [0x60, 0, 1, i32], [0x5e, i32, 1]),
        ...section(3, [0], [1]),
        ...section(4, [funcref, 0, length], [externref, 0, length], [funcref, 1, length, length]),
        ...section(5, memoryLimits),
        ...section(6, [0x64, 2, 0, ...arrayOfLength]),
        ...section(7, [...sized([0x66]), 0, 0]),
        // Tables 0 and 2 are full of the callee.
        ...section(
          9,
          ...[0, 2].map((table) => [2, table, 0x41, 0, 0x0b, 0, length, ...Array(length).fill(1)]),
        ),
        ...section(10, code(body), code([0x41, 7])),
      ]),
  };
})();
