// Checks that the baseline pays nothing for the engine patches.

import { present } from "../commands/run.js";
import { ensureD8 } from "../engines/d8/build.js";
import { openD8 } from "../engines/d8/d8.js";
import { engineFor } from "../engines/launch.js";
import type { Proof } from "../prove/proof.js";
import { arrange } from "../prove/prove.js";
import { wholeSuite } from "../report/phrases.js";
import { conclude } from "../run/conclude.js";
import { makePlan } from "../run/plan.js";
import { measureJobs } from "../run/run.js";
import { Failure } from "../system/errors.js";
import { listOf, percent } from "../system/text.js";
import { selectSuite } from "../workloads/suite.js";
import { builtinCode, differingCode } from "./builtin-code.js";
import { generatedCode } from "./generated-code.js";

const binary = { build: "reference" } as const;
const patches = {
  name: "engine-patches",
  summary: "",
  engines: { d8: { on: [], off: [], binaries: { off: binary } } },
};

/** Hardening also moves every builtin. This does that alone, to show what layout can cost. */
const on = ["--spectre-pad-builtins"];
const padding = { name: "padded-builtins", summary: "", engines: { d8: { on, off: [] } } };

/** "stock" starts the reference, and the others the patched d8. */
type Commands = Record<"stock" | "plain" | "masked", string[]>;

async function compareBuiltins({ stock, plain, masked }: Commands): Promise<string> {
  const code = await builtinCode(stock);
  const changed = differingCode(code, await builtinCode(plain));
  if (changed.length > 0) throw new Failure(`these builtins differ: ${changed.join(", ")}`);
  const { length } = differingCode(code, await builtinCode(masked));
  if (length === 0) throw new Failure("the comparison is blind: it misses index masking");
  return `all ${code.size} builtins equal the reference's, byte for byte; with index masking on, ${length} differ`;
}

async function comparePadded(plain: string[], padded: string[]): Promise<string> {
  const [code, moved] = [await builtinCode(plain), await builtinCode(padded)];
  const longer = [...code].filter(([name, { length }]) => moved.get(name)?.length !== length);
  if (longer.length === 0) throw new Failure("the padding moves no builtin");
  return `${longer.length} of ${code.size} builtins are padded`;
}

async function compareGeneratedCode({ stock, plain, masked }: Commands): Promise<string> {
  const [code, patched] = await Promise.all([generatedCode(stock), generatedCode(plain)]);
  const changed = differingCode(code, patched);
  if (changed.length > 0) throw new Failure(`the code of ${listOf(changed)} differs`);
  const seen = differingCode(code, await generatedCode(masked));
  const missed = [...code.keys()].filter((tier) => !seen.includes(tier));
  if (code.size === 0 || missed.length > 0)
    throw new Failure(`the comparison is blind: it misses index masking in ${listOf(missed)}`);
  const counts = Array.from(code, ([tier, pieces]) => `${pieces.length} of ${tier}`);
  return `so do the pieces of generated code, but for addresses: ${listOf(counts)}`;
}

export async function checkFlagsOff({
  blocks,
  out,
}: {
  blocks: number;
  out?: string;
}): Promise<void> {
  await ensureD8("reference");
  const engine = await openD8();
  const commandOf = async (flags: string[], d8 = engine): Promise<string[]> =>
    (await d8.invoke(flags)).argv;
  const commands = {
    stock: await commandOf([], await engineFor(engine, { binary })),
    plain: await commandOf([]),
    masked: await commandOf(["--spectre-index-masking"]),
  };
  const proofs = Object.entries({
    [patches.name]: `${await compareBuiltins(commands)}; ${await compareGeneratedCode(commands)}`,
    [padding.name]: await comparePadded(commands.plain, await commandOf(on)),
  }).map(([mitigation, evidence]): Proof => ({
    engine: "d8",
    mitigation,
    proof: "verified",
    evidence,
  }));

  const mitigations = [patches, padding];
  const flags = engine.traits.singleThreadedFlags;
  const setting = await arrange(engine, mitigations, { flags, design: "ladder" });
  const workload = await selectSuite({ selection: "octane", scoring: "paired" });
  const choices = { study: "flags-off", seed: 1, settings: {}, workload, mitigations };
  const plan = await makePlan({ ...setting, ...choices });
  const limits = { patience: 300_000 };
  const job = { plan, proofs, engine, arms: setting.arms, workload, limits, stop: { blocks } };
  const conclusion = await conclude(await measureJobs([job], out));
  present(conclusion);
  const effects = conclusion.own.flatMap(wholeSuite);
  const [effect, control] = [patches.name, "control"].map((name) =>
    effects.find(({ mitigation }) => mitigation === name),
  );

  const difference = Math.abs(effect?.overhead ?? NaN);
  const noise = Math.max(Math.abs(control?.low ?? NaN), Math.abs(control?.high ?? NaN));
  const finding =
    `With the flags off, Octane differs by ${percent(difference)}, ` +
    `and the control's interval reaches ${percent(noise)}.`;
  if (!(difference <= noise)) throw new Failure(finding);
  console.log(finding);
}
