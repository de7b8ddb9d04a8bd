// The flags of known-effects.yaml change nothing here but whether these globals exist.

const atLoad = "gc" in globalThis ? 2 : 1;
const fiftieth = "externalizeString" in globalThis ? 10 : 1;

function work(steps) {
  let x = 1;
  for (let step = 0; step < steps; step++) x = (Math.imul(x, 31) + step) | 0;
  return x;
}

export const loaded = work(2e7 * atLoad);

let calls = 0;

export function run() {
  let result = 0;
  for (let left = ++calls % 50 === 0 ? fiftieth : 1; left > 0; left--) result = work(1e5);
  return result;
}
