// Touches memory on request, which shows from outside which process runs this script.

{
  /** @type {Uint8Array[]} */
  const kept = [];
  const run = () => kept.push(new Uint8Array(64 << 20).fill(1));
  spectax.serve({ page: { setUp() {}, run, tearDown() {} } });
}
