// As stock-probes.js, for a load from WebAssembly's memory.

{
  /** @param {number} marker Needs five bytes. */
  const xor = (marker) => {
    const bytes = [0, 7, 14, 21, 28].map((at) => ((marker >> at) & 127) | (at < 28 ? 128 : 0));
    return [0x41, ...bytes, 0x73];
  };
  const body = [0, 0x20, 0, ...xor(0x1eed0600), 0x28, 2, 0, ...xor(0x1eed0601), 0x0b];
  const bytes = Uint8Array.of(
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    // One function from i32 to i32, exported as f, and one page of memory.
    ...[1, 6, 1, 0x60, 1, 0x7f, 1, 0x7f, 3, 2, 1, 0, 5, 3, 1, 0, 1, 7, 5, 1, 1, 0x66, 0, 0],
    ...[10, body.length + 2, 1, body.length, ...body],
  );
  // Without a JIT there may be no WebAssembly.
  const f =
    "WebAssembly" in globalThis &&
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.f;
  spectax.serve({ probes: { setUp() {}, run: () => f && f(0x1eed0600), tearDown() {} } });
}
