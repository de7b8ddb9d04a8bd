import { ensureLauncher } from "../system/tools/c-programs.js";
import { requireLinux } from "../system/tools/system-packages.js";
import type { Settings } from "../study/arms.js";
import { Failure } from "../system/errors.js";
import { lookUp, resolveName, splitOnce } from "../system/names.js";
import { openChromium } from "./chromium.js";
import { findD8, openD8 } from "./d8/d8.js";
import type { Engine, EngineKind, Invocation } from "./engine.js";
import { openFirefox } from "./firefox.js";
import { findNode, openNode } from "./node.js";
import { openSpiderMonkey } from "./spidermonkey.js";
import { packaged } from "./stock.js";

export const engines: Record<string, EngineKind> = {
  d8: { summary: "V8's shell, built with the patches", open: openD8, find: findD8 },
  node: { summary: "Any Node, with its own V8", open: openNode, find: findNode },
  chromium: {
    summary: "The full browser, headless, with its own V8",
    isBrowser: true,
    ...packaged(["chromium", "chromium-browser", "google-chrome"], "chromium", openChromium),
  },
  firefox: {
    summary: "The full browser, headless",
    isBrowser: true,
    ...packaged(["firefox-esr", "firefox"], "firefox-esr", openFirefox),
  },
  spidermonkey: {
    summary: "The shell of Firefox's engine",
    ...packaged(["js102", "js115", "js128", "js140"], "libmozjs-102-dev", openSpiderMonkey),
  },
};

/** `selection` is NAME or NAME=PATH. */
export function parseEngine(selection: string): { name: string; path?: string } {
  const [name, path] = splitOnce(selection, "=");
  return { name: resolveName("engine", name, Object.keys(engines)), path };
}

/** Opening may build the engine, so check other input first. */
export function openEngine(selection: string, mitigations: string[] = []): Promise<Engine> {
  const { name, path } = parseEngine(selection);
  requireLinux();
  return lookUp("engine", name, engines).open(path, mitigations);
}

/** As `openEngine`, but it builds nothing. */
export function findEngine(
  selection: string,
  mitigations: string[] = [],
): Promise<Engine | undefined> {
  const { name, path } = parseEngine(selection);
  requireLinux();
  return path === undefined
    ? lookUp("engine", name, engines).find(mitigations)
    : openEngine(selection);
}

/** Stands for an engine that is not built yet, where only its command lines are wanted. */
export function placeholderFor(selection: string): Engine {
  const { name } = parseEngine(selection);
  const engine: Engine = {
    name,
    version: "(not built yet)",
    hash: "",
    isBrowser: engines[name]?.isBrowser,
    singleThreadedFlags: name === "d8" ? ["--single-threaded"] : [],
    objectionTo: () => Promise.resolve(undefined),
    from: () => Promise.resolve(engine),
    invoke: (flags) => Promise.resolve({ argv: [name, ...flags], blobHash: null }),
    flagsInForce: () => Promise.resolve([]),
  };
  return engine;
}

export async function engineFor(engine: Engine, { binary }: Settings): Promise<Engine> {
  const found = binary ? await engine.from(binary) : engine;
  if (typeof found === "string") throw new Failure(found);
  return found;
}

/** The whole command of a process with these settings. Proofs and timed runs both start here. */
export async function launch(engine: Engine, settings: Settings): Promise<Invocation> {
  const { flags, launcher } = settings;
  const own = await engineFor(engine, settings);
  // A browser's host serves the pages, so it must not be slowed itself.
  const controls = own.isBrowser ? launcher.filter((each) => /^--(ssbd|stibp)=/.test(each)) : [];
  const options = own.isBrowser ? [...new Set(["--keep", "--scratch", ...launcher])] : launcher;
  const { argv, blobHash } = await own.invoke(flags, controls);
  const outer = options.filter((each) => !controls.includes(each));
  return { argv: [await ensureLauncher(), ...outer, "--", ...argv], blobHash };
}
