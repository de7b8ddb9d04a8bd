globalThis.main = () => {
  const empty = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  return WebAssembly.Module.exports(empty).length + 700;
};
