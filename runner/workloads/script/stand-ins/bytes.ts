import { Buffer as packaged } from "buffer/index.js";

export const Buffer = packaged as unknown as typeof globalThis.Buffer;

// The package reads base64url as base64, but does not know its name.
const isForUrls = (encoding: unknown): boolean =>
  typeof encoding === "string" && encoding.toLowerCase() === "base64url";

for (const [owner, name] of [
  [Buffer, "isEncoding"],
  [Buffer, "byteLength"],
  [Buffer.prototype, "write"],
  [Buffer.prototype, "toString"],
] as [object, string][]) {
  const method = Reflect.get(owner, name) as (...given: unknown[]) => unknown;
  Reflect.set(owner, name, function (this: unknown, ...given: unknown[]): unknown {
    // The first argument of byteLength and of write is text, which may be that very word.
    const at = given.findIndex(
      (each, n) => isForUrls(each) && (n > 0 || name === "isEncoding" || name === "toString"),
    );
    if (at < 0) return method.apply(this, given);
    given[at] = "base64";
    const result = method.apply(this, given);
    if (typeof result !== "string") return result;
    return result.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  });
}

const invalid = (): Error => new DOMException("Invalid character", "InvalidCharacterError");

export function atob(given: unknown): string {
  const padded = String(given).replace(/[\t\n\f\r ]/g, "");
  const text = padded.length % 4 === 0 ? padded.replace(/==?$/, "") : padded;
  if (text.length % 4 === 1 || /[^A-Za-z\d+/]/.test(text)) throw invalid();
  return Buffer.from(text, "base64").toString("latin1");
}

export function btoa(given: unknown): string {
  const text = String(given);
  if (/[^\0-\xff]/.test(text)) throw invalid();
  return Buffer.from(text, "latin1").toString("base64");
}
