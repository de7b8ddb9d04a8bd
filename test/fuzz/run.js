// npm run fuzz -- [SECONDS] [SEED] [TARGET...]
// Any input must give a result or a clear error, and soon. One that does not is saved.

import { mkdirSync, writeFileSync } from "node:fs";
import { Failure } from "../../dist/system/errors.js";
import { seededRandom } from "../../dist/system/random.js";
import { mutatorOf } from "./mutate.js";
import { targets } from "./targets.js";

const [seconds = 60, seed = 1, ...names] = process.argv.slice(2);
const patienceMs = 5000;
const causes = new Set();

const isClear = (error) =>
  error instanceof Failure &&
  !/propert\w+ of|is not (a function|iterable)|ERR_/.test(error.message);

function keep(name, turn, input, error) {
  const cause = String(error.stack).split("\n").slice(0, 3).join("\n");
  if (causes.has(cause)) return;
  causes.add(cause);
  const path = `results/fuzz/${name}-${seed}-${turn}`;
  mkdirSync("results/fuzz", { recursive: true });
  writeFileSync(path, input);
  console.log(`${path}: ${cause}`);
  process.exitCode = 1;
}

function inTime(work) {
  let timer;
  const limit = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error("it hangs")), patienceMs);
  });
  return Promise.race([work, limit]).finally(() => clearTimeout(timer));
}

for (const name of names.length > 0 ? names : Object.keys(targets)) {
  const { seeds, take } = targets[name];
  const mutate = mutatorOf(seededRandom(Number(seed), name));
  let [turn, refused] = [0, 0];
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; turn++) {
    const input = mutate(Buffer.from(seeds[turn % seeds.length]));
    try {
      await inTime(take(input, turn));
    } catch (error) {
      if (isClear(error)) refused++;
      else keep(name, turn, input, error);
    }
  }
  console.log(`${name}: ${turn} inputs, of which ${refused} were refused`);
}
