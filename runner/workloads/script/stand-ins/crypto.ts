// Digests and HMAC, which is what most handlers use of Web Crypto. All else throws.

import { hmac } from "@noble/hashes/hmac.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { type CHash, bytesToHex } from "@noble/hashes/utils.js";
import { lacking } from "./lacking.js";

const hashes: Record<string, CHash> = {
  "SHA-1": sha1,
  "SHA-256": sha256,
  "SHA-384": sha384,
  "SHA-512": sha512,
};

const nameOf = (algorithm: AlgorithmIdentifier): string =>
  (typeof algorithm === "string" ? algorithm : algorithm.name).toUpperCase();

function hashOf(algorithm: AlgorithmIdentifier): CHash {
  const hash = hashes[nameOf(algorithm)];
  if (!hash) throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
  return hash;
}

function bytesOf(data: BufferSource): Uint8Array {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("the data is neither an ArrayBuffer nor a view of one");
}

const secrets = new WeakMap<CryptoKey, Uint8Array>();

export class CryptoKey {
  readonly type = "secret";
  readonly [Symbol.toStringTag] = "CryptoKey";

  constructor(
    readonly algorithm: HmacKeyAlgorithm,
    readonly extractable: boolean,
    readonly usages: string[],
  ) {}
}

function signatureOf(
  usage: string,
  algorithm: AlgorithmIdentifier,
  key: CryptoKey,
  data: BufferSource,
): Uint8Array {
  const secret = secrets.get(key);
  if (!secret || nameOf(algorithm) !== "HMAC" || !key.usages.includes(usage))
    throw new DOMException(`Unable to use this key to ${usage}`, "InvalidAccessError");
  return hmac(hashOf(key.algorithm.hash), secret, bytesOf(data));
}

const methods = {
  digest: (algorithm: AlgorithmIdentifier, data: BufferSource) =>
    hashOf(algorithm)(bytesOf(data)).buffer,

  importKey(
    format: string,
    data: BufferSource,
    algorithm: HmacImportParams,
    isExtractable: boolean,
    usages: string[],
  ): CryptoKey {
    if (format !== "raw" || nameOf(algorithm) !== "HMAC" || algorithm.length !== undefined)
      throw lacking(`A ${format} key for ${nameOf(algorithm)} in crypto.subtle`);
    const secret = bytesOf(data).slice();
    if (secret.length === 0) throw new DOMException("The key is empty", "DataError");
    hashOf(algorithm.hash);
    const own = { name: "HMAC", hash: { name: nameOf(algorithm.hash) }, length: secret.length * 8 };
    const key = new CryptoKey(own, isExtractable, [...usages]);
    secrets.set(key, secret);
    return key;
  },

  sign: (algorithm: AlgorithmIdentifier, key: CryptoKey, data: BufferSource) =>
    signatureOf("sign", algorithm, key, data).buffer,

  verify: (
    algorithm: AlgorithmIdentifier,
    key: CryptoKey,
    given: BufferSource,
    data: BufferSource,
  ) => bytesToHex(signatureOf("verify", algorithm, key, data)) === bytesToHex(bytesOf(given)),
};

const others = "encrypt decrypt generateKey deriveKey deriveBits exportKey wrapKey unwrapKey";

const subtle: Record<string, unknown> = {};
for (const name of others.split(" "))
  subtle[name] = () => Promise.reject(lacking(`crypto.subtle.${name}()`));
for (const [name, method] of Object.entries(methods))
  subtle[name] = (...given: unknown[]) =>
    new Promise((resolve) => resolve(Reflect.apply(method, undefined, given)));

/** A shell has no better source than Math.random(), which will do for timing. */
function getRandomValues<T extends ArrayBufferView<ArrayBuffer>>(array: T): T {
  const bytes = bytesOf(array);
  for (let n = 0; n < bytes.length; n++) bytes[n] = Math.random() * 256;
  return array;
}

const randomUUID = (): string =>
  "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit) =>
    Math.floor(digit === "x" ? Math.random() * 16 : 8 + Math.random() * 4).toString(16),
  );

export const crypto = { subtle, getRandomValues, randomUUID };
