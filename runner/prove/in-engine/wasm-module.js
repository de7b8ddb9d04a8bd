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
  /** @type {(name: string, index: number) => number[]} */
  const exported = (name, index) => [...sized([...name].map((c) => c.charCodeAt(0))), 0, index];

  const types = [
    // The probe's, and its callee's.
    [0x60, 2, externref, i32, 1, i32],
    [0x60, 0, 1, i32],
    // An array of i32, a struct of one, and a final subtype of that struct.
    [0x5e, i32, 1],
    [0x50, 0, 0x5f, 1, i32, 1],
    [0x4f, 1, 3, 0x5f, 2, i32, 1, i32, 1],
    // That of the functions which make an array and the subtype.
    [0x60, 0, 1, externref],
  ];
  const [arrayOfLength, toExtern] = [
    [0x41, 0xc0, 0, 0xfb, 7, 2],
    [0xfb, 27],
  ];
  const [newArray, newStruct] = [arrayOfLength, [0xfb, 1, 4]].map((made) => [...made, ...toExtern]);

  return {
    index: [0x20, 1],
    constant: (n) => [0x41, n],
    bytesOf: (body, memoryLimits = [0, 1]) =>
      Uint8Array.from([
        ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
        ...section(1, ...types),
        ...section(3, [0], [1], [5], [5]),
        ...section(4, [funcref, 0, length], [externref, 0, length], [funcref, 1, length, length]),
        ...section(5, memoryLimits),
        ...section(6, [0x64, 2, 0, ...arrayOfLength, 0x0b]),
        ...section(7, exported("f", 0), exported("array", 2), exported("struct", 3)),
        // Tables 0 and 2 are full of the callee.
        ...section(
          9,
          ...[0, 2].map((table) => [2, table, 0x41, 0, 0x0b, 0, length, ...Array(length).fill(1)]),
        ),
        ...section(10, code(body), code([0x41, 7]), code(newArray), code(newStruct)),
      ]),
  };
})();
