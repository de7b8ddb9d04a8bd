// Both shells have their engine's own serializer, which is what a browser's structuredClone uses.

import { lacking } from "./lacking.js";

interface Serializer {
  serialize: (value: unknown) => unknown;
  deserialize: (serialized: unknown) => unknown;
}

const shell = globalThis as unknown as Serializer & { d8?: { serializer: Serializer } };
const { serialize, deserialize } = shell.d8?.serializer ?? shell;

/** The serializer would take a stand-in for a plain object, and lose what it holds. */
function refuseStandIns(value: unknown, seen: Set<unknown>): void {
  if (typeof value !== "object" || !value || seen.has(value) || ArrayBuffer.isView(value)) return;
  seen.add(value);
  const kind = String(Reflect.get(value, Symbol.toStringTag));
  if (/^(Blob|File|CryptoKey|\w+Stream)$/.test(kind)) throw lacking(`Cloning a ${kind}`);
  for (const inner of value instanceof Map || value instanceof Set ? value : Object.values(value))
    refuseStandIns(inner, seen);
}

export function structuredClone(value: unknown, options?: StructuredSerializeOptions): unknown {
  refuseStandIns(value, new Set());
  let copy;
  try {
    copy = deserialize(serialize(value));
  } catch (error) {
    throw new DOMException((error as Error).message, "DataCloneError");
  }
  for (const given of options?.transfer ?? []) {
    if (!(given instanceof ArrayBuffer && "transfer" in given)) throw lacking("That transfer");
    (given as { transfer(length: number): unknown }).transfer(0);
  }
  return copy;
}
