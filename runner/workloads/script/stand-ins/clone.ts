// Both shells have their engine's own serializer, which is what a browser's structuredClone uses.

import { lacking } from "./lacking.js";

interface Serializer {
  /** Only SpiderMonkey's takes a list to transfer. */
  serialize: (value: unknown, transfer?: ArrayBuffer[]) => unknown;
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
  const transfer = [...(options?.transfer ?? [])];
  if (!transfer.every((each) => each instanceof ArrayBuffer)) throw lacking("That transfer");
  let copy;
  try {
    copy = deserialize(shell.d8 ? serialize(value) : serialize(value, transfer));
  } catch (error) {
    throw new DOMException((error as Error).message, "DataCloneError");
  }
  for (const buffer of shell.d8 ? transfer : [])
    (buffer as unknown as { transfer(length: number): unknown }).transfer(0);
  return copy;
}
