// Learns what a script needs and how to time it, or why it cannot be timed.

import { basename, dirname } from "node:path";
import { BadInput, Failure } from "../../system/errors.js";
import { Fault } from "../../system/fault.js";
import { hostFolder } from "../../system/paths.js";
import type { Venue } from "../venue.js";
import { checkBundle, failsOnlyBundled } from "./fidelity.js";
import { type Inputs, inputsOf } from "./inputs.js";
import { originsIn } from "./origins.js";
import { type Made, labelName, readPrepared, savePrepared } from "./prepared.js";
import type { GivenRequest } from "./requests.js";
import type { Source } from "./source.js";
import { standInNames } from "./stand-ins/groups.js";
import { type Trial, tryOut } from "./trial.js";

export const usualNodeEnv = "production";

export interface Inspected extends Trial {
  /** Without any, it is timed whole. */
  names: string[];
  inputs: Inputs;
}

/** `made` is there if it was prepared on this machine. */
type Attempt = Trial & { made?: Made };

const missingIn = ({ fault }: Trial): string =>
  /ReferenceError: (\w+) is not defined/.exec(fault?.message ?? "")?.[1] ?? "";

/** A script runs as it is, and is given more only when it asks for what it lacks. */
async function prepare(source: Source, venue: Venue, requests?: GivenRequest[]): Promise<Attempt> {
  if (basename(source.path) === labelName) return tryOut(readPrepared(dirname(source.path)), venue);
  if (hostFolder)
    return tryOut(await savePrepared(source, { nodeEnv: usualNodeEnv, requests }), venue);

  const { bundleScript, formOf } = await import("./bundler.js");
  const { bundleStandIns } = await import("./stand-in-bundler.js");
  const { ownHooksOf } = await import("./own-names.js");
  const { engine } = venue;
  const [nodeEnv, ownHooks] = [process.env.NODE_ENV || usualNodeEnv, await ownHooksOf(source)];
  const run = async (parts: Partial<Made> = {}): Promise<Attempt> => {
    const made = { ...parts, nodeEnv, ownHooks, requests };
    return { ...(await tryOut(await savePrepared(source, made), venue)), made };
  };
  const standIns = async (): Promise<Made["standIns"]> =>
    engine.traits.hasWebBasics ? undefined : bundleStandIns();
  const asModule = async (): Promise<Attempt> => {
    // An engine that is not here cannot say whether it knows the newest syntax.
    const isLowered = engine.isPlaceholder === true;
    const bundled = await bundleScript(source, engine, nodeEnv, isLowered);
    const first = await run({ ...bundled, standIns: await standIns() });
    if (first.found || !first.fault?.message.includes("SyntaxError")) return first;
    const lowered = await bundleScript(source, engine, nodeEnv, true);
    if (lowered.code === bundled.code) return first;
    return run({ ...first.made, ...lowered, notes: [{ kind: "lowered-syntax" }] });
  };

  const form = await formOf(source);
  if (form === "module" || (form === "commonjs" && engine.isPlaceholder)) return asModule();
  let trial = await run();
  if (standInNames.some((name) => name === missingIn(trial)))
    trial = await run({ standIns: await standIns() });
  return /^(require|module|exports|__dirname|__filename)$/.test(missingIn(trial))
    ? asModule()
    : trial;
}

const mayHaveBenchmarks = ({ text }: Source): boolean => /\b(exports?|run)\b/.test(text);

async function adviceOn(trial: Attempt, source: Source, venue: Venue): Promise<string> {
  const missing = missingIn(trial);
  const declaration = new RegExp(`^(var|let|const|function|class) ${missing}\\b`, "m");
  if (trial.script.map && missing && declaration.test(source.text))
    return `\nA module's ${missing} is hidden from the files that it loads. Set globalThis.${missing} instead.`;
  return trial.made && trial.fault?.kind === "error" && (await failsOnlyBundled(trial, venue))
    ? "\nNode runs the file itself without that error, so bundling is the cause."
    : "";
}

async function requireTimeable(trial: Attempt, source: Source, venue: Venue): Promise<void> {
  const { script, found, fault } = trial;
  // One that called quit(0) as it loaded can only be timed whole.
  const hasQuit =
    !found && fault?.kind === "bad-output" && !(script.map && mayHaveBenchmarks(source));
  if (found?.generators.length)
    throw new BadInput(`${found.generators[0]}() is a generator, so a call never runs its body`);
  if (fault && !hasQuit) {
    const message =
      originsIn(script).explain(fault.message) + (await adviceOn(trial, source, venue));
    throw new Failure(`${script.path} ${new Fault(fault.kind, message, fault.command).describe()}`);
  }
  if (script.requests && !found?.hasHandler && !venue.engine.isPlaceholder)
    throw new BadInput(
      `${script.name} is not timed as a fetch handler. Requests are for a script that has \`export default { fetch }\`, and no run()`,
    );
  if (trial.library && !found?.names.length)
    throw new BadInput(
      `${script.name} imports ${trial.library}, but runs no task with it as it loads`,
    );
  if (!found || found.names.length > 0) return;
  if (found.hasExports)
    throw new BadInput(`${script.name} exports no function to time. Export one as run().`);
  const guard = /require\.main|import\.meta\.main|process\.argv\[1\]/.exec(source.text)?.[0];
  if (guard && script.map)
    throw new BadInput(
      `${script.name} tests ${guard}, but is not the main module here. Export its work as run().`,
    );
}

/** From the text alone, where nothing may be run. */
async function guessNames(source: Source): Promise<string[]> {
  if (!mayHaveBenchmarks(source)) return [];
  const { scan } = await import("./bundler.js");
  const exported = (await scan(source))?.exports ?? [];
  const others = exported.filter(
    (name) => !["default", "fetch", "setup", "teardown"].includes(name),
  );
  return others.length === 0 || others.includes("run") ? ["run"] : others;
}

export async function inspectScript(
  source: Source,
  venue: Venue,
  requests?: GivenRequest[],
): Promise<Inspected> {
  const triedAt = Date.now();
  const trial = await prepare(source, venue, requests);
  await requireTimeable(trial, source, venue);
  const { found, made } = trial;
  const inputs = inputsOf(trial, venue, triedAt);

  const cause = made?.map && (await checkBundle(source, trial, venue));
  if (cause) {
    const notes = trial.script.notes.concat({ kind: "unchecked-bundle", cause });
    trial.script = await savePrepared(source, { ...made, notes });
  }
  const names = found?.names ?? (venue.engine.isPlaceholder ? await guessNames(source) : []);
  return { ...trial, names, inputs };
}
