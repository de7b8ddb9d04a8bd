// Checks that the baseline pays nothing for the engine patches.

import { ensureD8 } from "../build/build.js";
import { measureAndReport } from "../commands/run.js";
import { engineOf } from "../engines/d8.js";
import type { Engine } from "../engines/engine.js";
import { armsFor, comparisonsFor } from "../plan/arms.js";
import { makePlan } from "../plan/plan.js";
import { selectSuite } from "../plan/suites.js";
import { percent, wholeSuite } from "../report/phrases.js";
import { Failure } from "../support/errors.js";
import { hashOf } from "../support/hash.js";
import { builtinCode, differingBuiltins } from "./builtin-code.js";

/** Only the patched d8 has this flag, so it also says which binary an arm runs. */
const flagsOff = "--no-spectre-index-masking";
const subject = "engine-patches";

async function compareBuiltins(reference: Engine, patched: Engine): Promise<string> {
  const codeOf = async (engine: Engine, ...flags: string[]): Promise<Map<string, string>> =>
    builtinCode((await engine.invoke(flags)).argv);
  const stock = await codeOf(reference);
  const changed = differingBuiltins(stock, await codeOf(patched, flagsOff));
  if (changed.length > 0) throw new Failure(`these builtins differ: ${changed.join(", ")}`);
  const masked = differingBuiltins(stock, await codeOf(patched, "--spectre-index-masking"));
  if (masked.length === 0) throw new Failure("the comparison is blind: it misses index masking");
  return (
    `all ${stock.size} builtins equal the reference's, byte for byte; ` +
    `with index masking on, ${masked.length} differ`
  );
}

export async function checkFlagsOff(blocks: number, out?: string): Promise<void> {
  const reference = await engineOf(await ensureD8("reference"));
  const patched = await engineOf(await ensureD8());
  const evidence = await compareBuiltins(reference, patched);

  const engine: Engine = {
    ...reference,
    invoke: (flags) => (flags.includes(flagsOff) ? patched : reference).invoke(flags),
  };
  const patches = { name: subject, summary: "", engines: { d8: { on: [flagsOff], off: [] } } };
  const workload = selectSuite("octane", "paired");
  const plan = makePlan({
    study: "flags-off",
    seed: 1,
    engine: { name: "d8", version: patched.version, hash: hashOf([reference.hash, patched.hash]) },
    workload,
    mitigations: [patches],
    comparisons: comparisonsFor([patches]),
    arms: armsFor("d8", [patches], engine.singleThreadedFlags),
  });
  const proofs = [{ engine: "d8", mitigation: subject, proof: "verified" as const, evidence }];
  const job = { plan, proofs, engine, workload, blocks, limits: { patience: 300_000 } };
  const [effect, control] = (await measureAndReport(job, out)).flatMap(wholeSuite);

  const difference = Math.abs(effect?.overhead ?? NaN);
  const noise = Math.max(Math.abs(control?.low ?? NaN), Math.abs(control?.high ?? NaN));
  const finding =
    `With the flags off, Octane differs by ${percent(difference)}, ` +
    `and the control's interval reaches ${percent(noise)}.`;
  if (!(difference <= noise)) throw new Failure(finding);
  console.log(finding);
}
