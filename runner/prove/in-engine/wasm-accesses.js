// One probe for each kind of indexed access in WebAssembly. A body yields an i32.

{
  const { index, constant } = wasm;
  const [seven, array] = [constant(7), [0x23, 0]];
  const [load, store, toI64, isNull] = [[0x28, 0, 0], [0x36, 0, 0], 0xad, 0xd1];
  const memory64 = [4, 1];
  const dispatchEntry = 12;

  /** @type {Record<string, [stride: number, body: number[], memoryLimits?: number[]]>} */
  const bodies = {
    "Memory read": [1, [...index, ...load]],
    "Memory write": [1, [...index, ...seven, ...store, ...seven]],
    "Memory read, 64-bit": [1, [...index, toI64, ...load], memory64],
    "Memory write, 64-bit": [1, [...index, toI64, ...seven, ...store, ...seven], memory64],
    "`call_indirect`": [dispatchEntry, [...index, 0x11, 1, 0]],
    "`call_indirect`, fixed size": [dispatchEntry, [...index, 0x11, 1, 2]],
    "`table.get`": [4, [...index, 0x25, 1, isNull]],
    "`table.get`, functions": [4, [...index, 0x25, 0, isNull]],
    "`table.set`": [4, [...index, 0x20, 0, 0x26, 1, ...seven]],
    "`array.get`": [4, [...array, ...index, 0xfb, 11, 2]],
    "`array.set`": [4, [...array, ...index, ...seven, 0xfb, 14, 2, ...seven]],
  };

  for (const [name, [stride, body, limits]] of Object.entries(bodies)) {
    (globalThis.probes ??= {})[name] = { make: () => 5, stride, code: wasm.bytesOf(body, limits) };
  }

  // Each of 64 nested blocks returns its own number. Liftoff searches them, and has no table.
  const cases = Array.from({ length: 64 }, (_, n) => n);
  const body = [
    ...cases.flatMap(() => [0x02, 0x40]),
    ...[...index, 0x0e, cases.length - 1, ...cases],
    ...cases.flatMap((n) => [0x0b, ...constant(n), 0x0f]),
  ];
  const code = wasm.bytesOf(body);
  probes["`br_table`"] = { make: () => 5, stride: 8, code, onlyIn: "Wasm Turbofan" };
}
