// Generates programs from a seed, runs each in every tier, and prints what it computed and
// how often it deoptimised. Its arguments are the seed and the number of programs.

const [seed, programCount] = globalThis.arguments.map(Number);

let state = seed;
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const pick = (choices) => choices[Math.floor(random() * choices.length)];

const tameIndices = [0, 1, 2, 5, 7];
const wildIndices = [
  8,
  9,
  23,
  64,
  70_000,
  -1,
  -0,
  1.5,
  NaN,
  "3",
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 + 1,
];
const numbers = () => [1, 2, 3, 4, 5, 6, 7, 8];
const resizable = () => new ArrayBuffer(32, { maxByteLength: 128 });
const sharedOrNot = () => new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(32);

/** For each variable of a program, the values that it may hold. */
const makers = {
  array: [
    numbers,
    () => numbers().map((n) => n + 0.5),
    () => Object.assign(new Array(8), { 1: 2, 5: 3 }),
    () => [...numbers(), "x", null],
    () => Object.freeze(numbers()),
    () => [],
    () => Reflect.apply(new Function("a", "return arguments"), null, numbers()),
  ],
  typed: [
    () => new Int32Array(numbers()),
    () => new Float64Array(numbers()),
    () => new Uint8ClampedArray(200).fill(3),
    () => new Int16Array(resizable()),
    () => new Int32Array(resizable(), 4, 4),
    () => new Int32Array(sharedOrNot()),
  ],
  view: [() => new DataView(new ArrayBuffer(32), 3), () => new DataView(resizable())],
  text: [
    () => "abcdefgh",
    () => "αβγδε😀ηθ",
    () => "abcdefghijklmn".repeat(2) + String(state % 1) + "opqrstuvwxyz01234",
    () => "abcdefghijklmnopqrstuvwxyz".repeat(2).slice(3, 25),
    () => "",
  ],
  reference: [...new Set(Object.values(probes).map(({ make }) => make)), () => null, () => ({})],
  object: [
    () => ({ x: 1, y: 2 }),
    () => ({ x: 1.5, y: "b" }),
    () => ({ y: 1, x: 2 }),
    () => ({ z: 0, x: { x: 3 } }),
    () => Object.create({ x: 4 }),
    () => Object.defineProperty({}, "x", { get: () => 5 }),
    () => 6,
    () => 6.5,
    () => "x",
    () => null,
  ],
};

const expressions = [
  ...["array[i]", "array[i] = j", "array[j] = 0.5", "i in array", "array.at(i)", "array[3]"],
  ...["array.length < 99 && array.push(i)", "array.pop()", "array.length = 4"],
  ...["typed[i]", "typed[j] = i", "typed[i + 1]", "typed.length", "typed.at(j)"],
  ...["Atomics.add(typed, i, 1)", "Atomics.load(typed, j)"],
  ...["view.getInt32(i, true)", "view.setInt16(j, i)", "view.getFloat64(j)"],
  ...[
    "i === 9 && !!typed.buffer.resizable && typed.buffer.resize(j & 63)",
    "j === 23 && view.buffer.transfer()",
  ],
  ...["j === 64 && !!typed.buffer.resizable && typed.buffer.transfer()"],
  ...["text[i]", "text.charCodeAt(j)", "text.codePointAt(i)", "(text + text).charAt(i)"],
  ...["text.slice(j).length", "/(b|β)[c-eγ]+/.exec(text)?.index"],
  ...["object.x", "object.x = i", "object.y = 0.5", "object.x.x", "object.w = j", "+object"],
  ...["delete object.y", "typeof object === 'object' ? object.y : object.length"],
  ...["Math.sin(i) > 0", "inWasm(reference, i)", "inWasm(reference, j)"],
  ...["array[0]", "array[0] = j", "typed[0]", "typed[0] = 0.5", "typed[i & 3]", "text[0]"],
  ...["text.charCodeAt(0)", "String.fromCharCode(i * 40)", "text < text + i", "object.y = text"],
  ...["!object", "object instanceof Object", "object[text]", "/(?<=[a-c]\\w)\\B.(.)/.test(text)"],
  `(() => { switch (i) { ${numbers()
    .map((n) => `case ${n}: return ${n * n}; `)
    .join("")} } })()`,
];

const statements = [
  (value) => `sum = mix(sum, ${value});`,
  (value) => `if (i & 1) sum = mix(sum, ${value}); else sum++;`,
  (value) => `for (let k = 0; k < 3; k++) sum = mix(sum, ${value});`,
  (value) => `try { sum = mix(sum, ${value}); } catch (error) { sum = mix(sum, error.name); }`,
];

globalThis.mix = (sum, value) => {
  const number = typeof value === "string" ? value.length + (value.charCodeAt(0) || 0) : value;
  return (
    (Math.imul(sum, 31) + (typeof number === "number" ? number * 16 : (typeof value).length)) | 0
  );
};

function generate() {
  const body = Array.from({ length: 6 }, () => pick(statements)(pick(expressions)));
  const variables = `{ ${Object.keys(makers)}, inWasm, i, j }`;
  return (0, eval)(`(${variables}) => { let sum = 0; ${body.join(" ")} return sum; }`);
}

/** Recipes for one call's arguments. `variety` is how many kinds each variable may take. */
function planCall(favourites, variety, indices) {
  const choices = Object.entries(favourites).map(([name, all]) => [
    name,
    pick(all.slice(0, variety)),
  ]);
  return { choices, i: pick(indices), j: pick(indices) };
}

function outcomeOf(f, inWasm, { choices, i, j }) {
  const values = Object.fromEntries(choices.map(([name, make]) => [name, make()]));
  try {
    return f({ ...values, inWasm, i, j });
  } catch (error) {
    return error.name;
  }
}

for (let n = 0; n < programCount; n++) {
  const [source, variety] = [generate(), pick([1, 2, 3, 6])];
  const wasmProbe = pick(Object.values(probes));
  const favourites = Object.fromEntries(
    Object.entries(makers).map(([name, all]) => [name, all.map(() => pick(all))]),
  );
  const plan = (count, ...how) => Array.from({ length: count }, () => planCall(favourites, ...how));
  const training = plan(8, variety, pick([tameIndices, [...tameIndices, 9, 64]]));
  const calls = [...plan(6, variety, tameIndices), ...plan(8, 9, [...tameIndices, ...wildIndices])];

  for (const tier of tiers.namesFor(source)) {
    const wasmTier = tier === "Turbofan" ? "Wasm Turbofan" : "Liftoff";
    const inWasm = tiers.compile(wasmTier, wasmProbe.code, (f) => f(wasmProbe.make(), 1));
    const f = tiers.compile(tier, source, (f) =>
      training.map((call) => outcomeOf(f, inWasm, call)),
    );
    let deopts = 0;
    const outcomes = calls.map((call) => {
      // Compiled afresh, it also expects what made it deoptimise.
      if (tier !== "Ignition" && !tiers.isIn(tier, f)) {
        tiers.enter(tier, f);
        deopts++;
      }
      return outcomeOf(f, inWasm, call);
    });
    spectax.send({ program: n, tier, outcomes: outcomes.join(), deopts });
  }
}
