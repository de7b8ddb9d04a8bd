import { ensureProgram } from "../build/native.js";
import { requireLinuxX64 } from "../build/system-packages.js";
import type { Settings } from "../plan/arms.js";
import { Failure } from "../support/errors.js";
import { lookUp, splitOnce } from "../support/names.js";
import { openD8 } from "./d8.js";
import type { Engine, Invocation } from "./engine.js";

export const engines: Record<string, { summary: string; open(path?: string): Promise<Engine> }> = {
  d8: { summary: "V8's shell, built with the patches", open: openD8 },
};

/** `selection` is NAME or NAME=PATH. Opening may build the engine, so check other input first. */
export function openEngine(selection: string): Promise<Engine> {
  const [name, path] = splitOnce(selection, "=");
  const engine = lookUp("engine", name, engines);
  requireLinuxX64();
  return engine.open(path);
}

export const ensureLauncher = (): Promise<string> => ensureProgram("engines", "launcher.c");

export async function engineFor(engine: Engine, { binary }: Settings): Promise<Engine> {
  const found = binary ? await engine.from(binary) : engine;
  if (typeof found === "string") throw new Failure(found);
  return found;
}

/** The whole command of a process with these settings. Proofs and timed runs both start here. */
export async function launch(engine: Engine, settings: Settings): Promise<Invocation> {
  const { flags, launcher } = settings;
  const { argv, blobHash } = await (await engineFor(engine, settings)).invoke(flags);
  return { argv: [await ensureLauncher(), ...launcher, "--", ...argv], blobHash };
}
