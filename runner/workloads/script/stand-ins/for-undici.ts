// The little that undici's Request, Response, Headers and FormData use of Node.

export const process = { version: "v22", versions: { node: "22.0" }, env: {}, emitWarning() {} };

const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

const types = {
  isAnyArrayBuffer: (value: unknown) => kindOf(value).endsWith("ArrayBuffer"),
  isArrayBuffer: (value: unknown) => kindOf(value) === "ArrayBuffer",
  isSharedArrayBuffer: (value: unknown) => kindOf(value) === "SharedArrayBuffer",
  isDataView: (value: unknown) => value instanceof DataView,
  isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  isUint8Array: (value: unknown) => value instanceof Uint8Array,
  isProxy: () => false,
};

/** The standard's internal slots, under web-streams-polyfill's names. No public method tells them. */
interface Stream {
  _disturbed?: boolean;
  _state?: string;
}

/** By name. The others are only imported, and never used. */
export const modules: Record<string, () => unknown> = {
  assert: () => (isSo: unknown, message?: string) => {
    if (!isSo) throw new Error(message ?? "Assertion failed");
  },
  buffer: () => ({ Blob, File }),
  crypto: () => ({ randomInt: (_: number, end: number) => Math.floor(Math.random() * end) }),
  stream: () => ({
    Transform: class {},
    isDisturbed: (stream: Stream) => stream._disturbed,
    isErrored: (stream: Stream) => stream._state === "errored",
  }),
  util: () => ({
    types,
    inspect: Object.assign((value: unknown) => kindOf(value), { custom: Symbol() }),
    toUSVString: (value: unknown) => String(value).replace(/\p{Surrogate}/gu, "\ufffd"),
  }),
  "util/types": () => types,
};
