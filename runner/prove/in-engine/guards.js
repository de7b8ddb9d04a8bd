// One probe for each kind of type guard. Each is traced with two objects of one shape, so all
// take the same index.

globalThis.probes = (
  /** @returns {Record<string, Probe>} */ () => {
    let count = 0;
    const point = () => ({ x: 7, y: 8 });
    const array = () => Array.from([7, 8, 9]);
    const text = () => [..."abcdefgh", count++ % 2].join("");

    /** @type {(count: number, first: number) => Probe["train"]} */
    const shapes = (count, first) => (f) => {
      for (let n = 0; n < count; n++) {
        // Shapes that keep x in one place share their code.
        const padding = Array.from({ length: first + (first && n) }, (_, k) => `p${k}: 0, `).join(
          "",
        );
        f((0, eval)(`({ ${padding} x: 7, q${n}: 0 })`), 1);
      }
    };
    /** @type {(train: Probe["train"]) => Probe["train"]} Puts the probe's own shape first. */
    const before = (train) => (f, o) => (f(o, 1), train?.(f, o));

    /** @type {Accessor} */
    const read = (o) => o.x;
    /** @type {Accessor} */
    const write = (o) => (o.x = 9);

    /** @type {Record<string, Probe>} */
    const all = {
      "Field read": { make: point, code: read },
      "Field read, several maps": { make: point, code: read, train: before(shapes(2, 0)) },
      "Field read, polymorphic": { make: point, code: read, train: before(shapes(2, 1)) },
      "Field read, polymorphic, last arm": { make: point, code: read, train: shapes(2, 1) },
      "Field read, homomorphic": { make: point, code: read, train: shapes(20, 0) },
      "Field read, megamorphic": { make: point, code: read, train: shapes(20, 1) },
      "Field read, after a call": {
        make: point,
        code: (o) => o.y + Math.clz32(Object.isFrozen(1) ? o.x : 0),
      },
      "Field write": { make: point, code: write },
      "Field write, polymorphic": { make: point, code: write, train: before(shapes(2, 1)) },
      "Field write, megamorphic": { make: point, code: write, train: shapes(20, 1) },
      "Element read": { make: array, code: (a) => a[1] },
      "Element read, polymorphic": {
        make: array,
        code: (a) => a[1],
        train: before((f) => f(new Int8Array(3), 1)),
      },
      "Element write": { make: array, code: (a) => (a[1] = 9) },
      "Typed array read": { make: () => new Int32Array(80), code: (a) => a[1] },
      "String length": { make: text, code: (s) => s.length },
      "String `charCodeAt`": { make: text, code: (s) => s.charCodeAt(1) },
      "Number unboxing": { make: () => 7.25 + (count++ % 2) / 4, code: (x) => x | 0 },
    };
    for (const probe of Object.values(all)) probe.variesObject = true;
    return all;
  }
)();
