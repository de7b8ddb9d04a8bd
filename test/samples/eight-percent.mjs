const steps = "gc" in globalThis ? 108 : 100;

function work(x) {
  for (let i = 0; i < 1000; i++) x = Math.imul(x, x) ^ i;
  return x;
}

export async function run() {
  let x = 3;
  for (let i = 0; i < steps; i++) x = await work(x);
  if (!Number.isInteger(x)) throw new Error("the work was not done");
}
