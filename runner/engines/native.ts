import { basename } from "node:path";
import { startOf } from "../system/loader.js";
import { hashOfFile } from "../system/hash.js";
import type { Engine } from "./engine.js";
import { fromPath, requireExecutable } from "./stock.js";

/** Any program, as an engine that has no switches of its own. A user's flags go before its arguments. */
export function nativeEngine(program: string): Engine {
  requireExecutable(program);
  return {
    name: "native",
    version: basename(program),
    hash: hashOfFile(program),
    singleThreadedFlags: [],
    objectionTo: () => Promise.resolve(undefined),
    from: fromPath((path) => Promise.resolve(nativeEngine(path))),
    invoke: (flags) => Promise.resolve({ argv: [...startOf(program), ...flags], blobHash: null }),
    flagsInForce: () => Promise.resolve([]),
  };
}
