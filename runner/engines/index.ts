import { ensureProgram } from "../build/native.js";
import { requireLinuxX64 } from "../build/system-packages.js";
import type { Settings } from "../plan/arms.js";
import { Failure } from "../support/errors.js";
import { lookUp, resolveName, splitOnce } from "../support/names.js";
import { findD8, openD8 } from "./d8.js";
import type { Engine, Invocation } from "./engine.js";

interface EngineKind {
  summary: string;
  open(path?: string): Promise<Engine>;
  /** Opens it only if that takes no build. */
  find(): Promise<Engine | undefined>;
}

export const engines: Record<string, EngineKind> = {
  d8: { summary: "V8's shell, built with the patches", open: openD8, find: findD8 },
};

/** `selection` is NAME or NAME=PATH. */
export function parseEngine(selection: string): { name: string; path?: string } {
  const [name, path] = splitOnce(selection, "=");
  return { name: resolveName("engine", name, Object.keys(engines)), path };
}

/** Opening may build the engine, so check other input first. */
export function openEngine(selection: string): Promise<Engine> {
  const { name, path } = parseEngine(selection);
  requireLinuxX64();
  return lookUp("engine", name, engines).open(path);
}

/** As `openEngine`, but it builds nothing. */
export function findEngine(selection: string): Promise<Engine | undefined> {
  const { name, path } = parseEngine(selection);
  requireLinuxX64();
  return path === undefined ? lookUp("engine", name, engines).find() : openEngine(selection);
}

/** Stands for an engine that is not built yet, where only its command lines are wanted. */
export function placeholderFor(selection: string): Engine {
  const { name } = parseEngine(selection);
  const engine: Engine = {
    name,
    version: "(not built yet)",
    hash: "",
    singleThreadedFlags: ["--single-threaded"],
    objectionTo: () => Promise.resolve(undefined),
    from: () => Promise.resolve(engine),
    invoke: (flags) => Promise.resolve({ argv: [name, ...flags], blobHash: null }),
    flagsInForce: () => Promise.resolve([]),
  };
  return engine;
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
