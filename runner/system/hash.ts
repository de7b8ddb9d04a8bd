import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";

export const hashOfBytes = (bytes: string | Uint8Array): string =>
  createHash("sha256").update(bytes).digest("hex");

export const hashOf = (value: unknown): string => hashOfBytes(JSON.stringify(value));

/** The SHA-256 that `sha256sum` prints. */
export function hashOfFile(path: string): string {
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(1 << 18);
  const file = openSync(path, "r");
  try {
    for (let size; (size = readSync(file, chunk)) > 0;) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex");
}
