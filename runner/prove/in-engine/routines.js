// For each kind of generated code, a routine that branches, loads, calls indirectly, returns,
// and calls C++. Those in JavaScript also decode a buffer pointer.

globalThis.probes = (
  /** @returns {Record<string, Probe>} */ () => {
    const { index, constant } = wasm;
    const [load, add, callIndirect, fill] = [[0x28, 0, 0], 0x6a, [0x11, 1, 0], [0xfc, 11, 0]];

    return {
      JavaScript: {
        make: () => ({ view: new Int32Array(80), callees: [() => 1, () => 2, () => 3, () => 4] }),
        // C++ by each of its three doors: a builtin, the embedder's API, and a plain C call.
        code: ({ view, callees }, i) =>
          i > 3 && [Object.isFrozen(i), version(), Math.sin(view[i] + i), callees[i & 3]()],
        train: (f, a) => [4, 5, 6, 7].map((i) => f(a, i)),
      },
      WebAssembly: {
        make: () => 5,
        code: wasm.bytesOf([
          ...[...constant(0), ...index, ...index, ...fill],
          ...[...index, ...load, ...index, ...callIndirect, add],
        ]),
      },
      RegExp: { make: () => "abcbcbx abcbd", code: /a(b|c)+d/ },
    };
  }
)();
