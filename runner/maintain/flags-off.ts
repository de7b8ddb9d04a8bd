// Checks that the baseline pays nothing for the engine patches.

import { ensureD8 } from "../build/build.js";
import { measureAndReport } from "../commands/run.js";
import { openD8 } from "../engines/d8.js";
import type { Engine } from "../engines/engine.js";
import { engineFor } from "../engines/index.js";
import { armsFor } from "../plan/arms.js";
import { comparisonsFor } from "../plan/designs.js";
import { makePlan } from "../plan/plan.js";
import { selectSuite } from "../plan/suites.js";
import { wholeSuite } from "../report/phrases.js";
import { Failure } from "../support/errors.js";
import { percent } from "../support/text.js";
import { builtinCode, differingBuiltins } from "./builtin-code.js";

const subject = "engine-patches";

async function compareBuiltins(reference: Engine, patched: Engine): Promise<string> {
  const codeOf = async (engine: Engine, ...flags: string[]): Promise<Map<string, string>> =>
    builtinCode((await engine.invoke(flags)).argv);
  const stock = await codeOf(reference);
  const changed = differingBuiltins(stock, await codeOf(patched));
  if (changed.length > 0) throw new Failure(`these builtins differ: ${changed.join(", ")}`);
  const masked = differingBuiltins(stock, await codeOf(patched, "--spectre-index-masking"));
  if (masked.length === 0) throw new Failure("the comparison is blind: it misses index masking");
  return (
    `all ${stock.size} builtins equal the reference's, byte for byte; ` +
    `with index masking on, ${masked.length} differ`
  );
}

export async function checkFlagsOff(blocks: number, out?: string): Promise<void> {
  await ensureD8("reference");
  const engine = await openD8();
  const binaries = { off: { build: "reference" as const } };
  const patches = { name: subject, summary: "", engines: { d8: { on: [], off: [], binaries } } };
  const arms = armsFor("d8", [patches], engine.singleThreadedFlags);
  const reference = await engineFor(engine, { flags: [], launcher: [], binary: binaries.off });
  const evidence = await compareBuiltins(reference, engine);

  const workload = await selectSuite("octane", "paired");
  const plan = await makePlan({
    study: "flags-off",
    seed: 1,
    engine,
    workload,
    mitigations: [patches],
    comparisons: comparisonsFor([patches]),
    arms,
    notes: [],
  });
  const proofs = [{ engine: "d8", mitigation: subject, proof: "verified" as const, evidence }];
  const job = {
    plan,
    proofs,
    engine,
    arms,
    workload,
    stop: { blocks },
    limits: { patience: 300_000 },
  };
  const [effect, control] = (await measureAndReport([job], out)).flatMap(wholeSuite);

  const difference = Math.abs(effect?.overhead ?? NaN);
  const noise = Math.max(Math.abs(control?.low ?? NaN), Math.abs(control?.high ?? NaN));
  const finding =
    `With the flags off, Octane differs by ${percent(difference)}, ` +
    `and the control's interval reaches ${percent(noise)}.`;
  if (!(difference <= noise)) throw new Failure(finding);
  console.log(finding);
}
