// Each kernel is a loop around one operation, on data that stays in the first cache.

{
  /** As in suite.yaml. */
  const operations = 16384;
  const size = 256;
  /** @type {<T>(length: number, make: (n: number) => T) => T[]} */
  const list = (length, make) => Array.from({ length }, (_, n) => make(n));
  /** Visits all of `size` places, in an order that is no simple stride. @param {number} n */
  const after = (n) => (5 * n + 1) % size;

  /** @typedef {{ next: Link | null, value: number }} Link */
  /** @type {Record<string, { data(): any, loop(data: any): number, result: number }>} */
  const kernels = {
    // Each index is the last load's result, so a mask is on the critical path.
    "indexed-load": {
      data: () => Int32Array.from(list(size, after)),
      /** @param {Int32Array} next */
      loop(next) {
        let at = 1;
        for (let i = 0; i < operations; i++) at = next[at];
        return at;
      },
      result: 1,
    },

    "pointer-chase": {
      data() {
        /** @type {Link[]} Starting at null keeps V8 from knowing the shape of `next`. */
        const links = list(size, (value) => ({ next: null, value }));
        links.forEach((link, n) => (link.next = links[after(n)]));
        return links[1];
      },
      /** @param {Link} link */
      loop(link) {
        for (let i = 0; i < operations; i++) link = /** @type {Link} */ (link.next);
        return link.value;
      },
      result: 1,
    },

    // The objects do not depend on each other, so guards can overlap.
    "shape-guard": {
      data: () => list(size, (n) => (n % 2 ? { value: 1 } : { other: 0, value: 1 })),
      /** @param {{ value: number }[]} objects */
      loop(objects) {
        let sum = 0;
        for (let i = 0; i < operations; i++) sum += objects[i % size].value;
        return sum;
      },
      result: operations,
    },

    // Too many callees to inline, in an order that a CPU can predict.
    "indirect-call": {
      data: () => list(8, (n) => new Function("x", `return x + 1 // ${n}`)),
      /** @param {((x: number) => number)[]} callees */
      loop(callees) {
        let count = 0;
        for (let i = 0; i < operations; i++) count = callees[i & 7](count);
        return count;
      },
      result: operations,
    },

    // V8 implements this builtin in C++, where it does next to nothing for a number.
    "cpp-call": {
      data: () => Object.isFrozen,
      /** @param {(x: number) => boolean} isFrozen */
      loop(isFrozen) {
        let count = 0;
        for (let i = 0; i < operations; i++) if (isFrozen(i)) count++;
        return count;
      },
      result: operations,
    },

    // Predictable. One side stores, so it cannot become a conditional move.
    branch: {
      data: () => ({ last: 0 }),
      /** @param {{ last: number }} state */
      loop(state) {
        for (let i = 0; i < operations; i++) if (i & 2) state.last = i;
        return state.last;
      },
      result: operations - 1,
    },

    // Two views of one buffer, so that the compiler cannot do the forwarding itself.
    "store-forwarding": {
      data() {
        const { buffer } = new Int32Array(size);
        return [new Int32Array(buffer), new Int32Array(buffer)];
      },
      /** @param {Int32Array[]} views */
      loop([writer, reader]) {
        let count = 0;
        for (let i = 0; i < operations; i++) {
          writer[i % size] = count;
          count = reader[i % size] + 1;
        }
        return count;
      },
      result: operations,
    },
  };

  /** @type {(name: string) => Part} */
  const partOf = (name) => {
    const { data, loop, result } = kernels[name];
    /** @type {unknown} */
    let input;
    return {
      setUp: () => (input = data()),
      run() {
        const found = loop(input);
        if (found !== result) throw new Error(`${name} gave ${found}, and not ${result}`);
      },
      tearDown() {},
    };
  };
  spectax.serve(Object.fromEntries(Object.keys(kernels).map((name) => [name, partOf(name)])));
}
