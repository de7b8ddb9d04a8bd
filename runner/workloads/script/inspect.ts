// Runs a script once, untimed, to learn what it needs and how to time it.

import { basename, dirname } from "node:path";
import { z } from "zod";
import type { Engine } from "../../engines/engine.js";
import { BadInput, Failure } from "../../system/errors.js";
import { Fault, type Limits } from "../../system/fault.js";
import { hostFolder } from "../../system/paths.js";
import { ask } from "../inspect.js";
import { filesAround } from "./files.js";
import { originsIn } from "./origins.js";
import { type PreparedScript, labelName, readPrepared, savePrepared } from "./prepared.js";
import type { Source } from "./source.js";
import { standInNames } from "./stand-ins/names.js";

const names = z.array(z.string());
const foundSchema = z.object({
  names,
  untimed: names,
  skippedHooks: names,
  generators: names,
  hasExports: z.boolean(),
});
const needsSchema = z.object({ standIns: names, needsTimers: z.boolean() });

export interface Inspected extends z.infer<typeof needsSchema> {
  script: PreparedScript;
  /** Without any, it is timed whole. */
  names: string[];
  untimed: string[];
  skippedHooks: string[];
}

interface Trial {
  script: PreparedScript;
  found?: z.infer<typeof foundSchema>;
  needs?: z.infer<typeof needsSchema>;
  fault?: Fault;
}

async function tryOut(script: PreparedScript, engine: Engine, limits: Limits): Promise<Trial> {
  const trial: Trial = { script };
  if (engine.isPlaceholder) return trial;
  const outcome = await ask(
    engine,
    { files: filesAround(script, "inspect"), limits },
    async (worker) => {
      trial.found = await worker.receive(foundSchema);
      trial.needs = await worker.receive(needsSchema);
    },
  );
  return { ...trial, ...(outcome instanceof Fault && { fault: outcome }) };
}

const missingIn = ({ fault }: Trial): string =>
  /ReferenceError: (\w+) is not defined/.exec(fault?.message ?? "")?.[1] ?? "";

/** A classic script runs as it is, and is given more only when it asks for what it lacks. */
async function prepare(source: Source, engine: Engine, limits: Limits): Promise<Trial> {
  if (basename(source.path) === labelName)
    return tryOut(readPrepared(dirname(source.path)), engine, limits);
  if (hostFolder) return tryOut(await savePrepared(source, {}), engine, limits);

  const { bundleScript, bundleStandIns, formOf, ownHooksOf } = await import("./bundler.js");
  const ownHooks = await ownHooksOf(source);
  const run = async (made = {}): Promise<Trial> =>
    tryOut(await savePrepared(source, { ...made, ownHooks }), engine, limits);
  const standIns = async (): Promise<string | undefined> =>
    engine.traits.hasWebBasics ? undefined : bundleStandIns();
  const asModule = async (): Promise<Trial> =>
    run({ ...(await bundleScript(source, engine)), standIns: await standIns() });

  const form = await formOf(source);
  if (form === "module" || (form === "commonjs" && engine.isPlaceholder)) return asModule();
  let trial = await run();
  if (standInNames.some((name) => name === missingIn(trial)))
    trial = await run({ standIns: await standIns() });
  return /^(require|module|exports|__dirname|__filename)$/.test(missingIn(trial))
    ? asModule()
    : trial;
}

export async function inspectScript(
  source: Source,
  engine: Engine,
  limits: Limits,
): Promise<Inspected> {
  const { script, found, fault, needs } = await prepare(source, engine, limits);
  // One that called quit(0) can only be timed whole. A call may fail for lack of an arm's settings.
  const mayHaveRun = script.map !== undefined && /\b(exports?|run)\b/.test(source.text);
  if (!found && fault && (fault.kind !== "bad-output" || mayHaveRun)) {
    const explained = new Fault(
      fault.kind,
      originsIn(script).explain(fault.message),
      fault.command,
    );
    throw new Failure(`${script.path} ${explained.describe()}`);
  }
  const {
    names = [],
    untimed = [],
    skippedHooks = [],
    generators = [],
    hasExports = false,
  } = found ?? {};
  if (generators.length > 0)
    throw new BadInput(`${generators[0]}() is a generator, so a call never runs its body`);
  if (hasExports && names.length === 0)
    throw new BadInput(`${script.name} exports no function to time. Export one as run().`);
  const guard = /require\.main|import\.meta\.main|process\.argv\[1\]/.exec(source.text)?.[0];
  if (guard && script.map && found && names.length === 0)
    throw new BadInput(
      `${script.name} tests ${guard}, but is not the main module here. Export its work as run().`,
    );
  return { script, names, untimed, skippedHooks, standIns: [], needsTimers: false, ...needs };
}
