import { launch } from "../../dist/engines/launch.js";
import { runOfficialBlock } from "../../dist/measure/official.js";
import { arrange, prove } from "../../dist/prove/prove.js";
import { selectMitigations } from "../../dist/study/catalogue.js";
import { inProject } from "../../dist/system/paths.js";
import { selectSuite } from "../../dist/workloads/suite.js";

export async function proofsOf(engine, mitigations) {
  return prove(await arrange(engine, mitigations));
}

/** The proof of a mitigation whose settings in this engine are replaced. */
export async function proofWith(engine, name, settings) {
  const [real] = selectMitigations([name]);
  const { proof } = real.engines[engine.name];
  const engines = { [engine.name]: { on: [], off: [], proof, ...settings } };
  return (await proofsOf(engine, [{ ...real, engines }]))[0];
}

/** What one arm records of the stand-in for JetStream, under its own driver. */
export async function scoresOfStandIn(engine) {
  const source = inProject("test", "samples", "jetstream-stand-in");
  const choice = { selection: "jetstream2", scoring: "official", source };
  const workload = await selectSuite(choice, async () => engine);
  const { argv } = await launch(engine, { flags: [], launcher: ["--keep", ...workload.launcher] });
  const entries = [];
  const block = {
    workload,
    commands: new Map([["only", argv]]),
    limits: { patience: 120_000 },
    random: () => () => 0,
    hasFailed: () => false,
    record: (entry) => entries.push(entry),
    advance() {},
  };
  await runOfficialBlock(block, workload.tests);
  return Object.fromEntries(entries.map(({ test, score, message }) => [test, score ?? message]));
}
