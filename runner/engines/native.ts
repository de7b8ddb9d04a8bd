import { basename } from "node:path";
import { isExecutable } from "../support/commands.js";
import { BadInput } from "../support/errors.js";
import { hashOfFile } from "../support/hash.js";
import type { Engine } from "./engine.js";

/** Any program, as an engine that has no switches of its own. A user's flags go before its arguments. */
export function nativeEngine(program: string): Engine {
  if (!isExecutable(program)) throw new BadInput(`${program} is not an executable file`);
  return {
    name: "native",
    version: basename(program),
    hash: hashOfFile(program),
    singleThreadedFlags: [],
    objectionTo: () => Promise.resolve(undefined),
    from: (binary) =>
      Promise.resolve("path" in binary ? nativeEngine(binary.path) : "it has no other build"),
    invoke: (flags) => Promise.resolve({ argv: [program, ...flags], blobHash: null }),
    flagsInForce: () => Promise.resolve([]),
  };
}
