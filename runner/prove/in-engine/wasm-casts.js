// One probe for each kind of cast in WebAssembly. A body yields an i32.

if ("WebAssembly" in globalThis) {
  const { array, struct } = new WebAssembly.Instance(
    new WebAssembly.Module(wasm.bytesOf(wasm.constant(7))),
  ).exports;
  const [base, final, anyType, arrayType] = [3, 4, 0x6e, 0x6a];
  const object = [0x20, 0, 0xfb, 26];
  /** @param {number} type */
  const castTo = (type) => [0xfb, 22, type];
  /** @param {number} type */
  const fieldOf = (type) => [0xfb, 2, type, 0];
  // block (result (ref base)), left by br_on_cast, or else by a return of 7.
  const ifBase = [0x02, 0x64, base, ...object, 0xfb, 24, 1, 0, anyType, base, 0x41, 7, 0x0f, 0x0b];

  /** @type {Record<string, [make: () => unknown, body: number[]]>} */
  const bodies = {
    "`ref.cast` to a final type": [struct, [...object, ...castTo(final), ...fieldOf(final)]],
    "`ref.cast` to a supertype": [struct, [...object, ...castTo(base), ...fieldOf(base)]],
    "`ref.cast` to `array`": [array, [...object, ...castTo(arrayType), 0xfb, 15]],
    "`br_on_cast`": [struct, [...ifBase, ...fieldOf(base)]],
  };

  for (const [name, [make, body]] of Object.entries(bodies)) {
    (globalThis.probes ??= {})[name] = { make, code: wasm.bytesOf(body), variesObject: true };
  }
}
