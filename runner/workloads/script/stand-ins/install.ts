// Runs in the engine, before a script. Each stand-in is loaded when the script first asks for it.

/* eslint-disable @typescript-eslint/no-require-imports -- an import would load each at once */

import { standInNames } from "./names.js";

type Name = (typeof standInNames)[number];
type Exports = Partial<Record<Name, unknown>>;

const url = (): Exports => require("whatwg-url") as Exports;
const http = (): Exports => require("./http.js") as Exports;
const encoding = (): Exports => require("@exodus/bytes/encoding-lite.js") as Exports;
const streams = (): Exports => require("web-streams-polyfill") as Exports;
const abort = (): Exports => require("abort-controller") as Exports;
const base64 = (): Exports => require("./base64.js") as Exports;

const loaders: Record<Name, () => Exports> = {
  URL: url,
  URLSearchParams: url,
  Headers: http,
  Request: http,
  Response: http,
  TextEncoder: encoding,
  TextDecoder: encoding,
  TextEncoderStream: encoding,
  TextDecoderStream: encoding,
  ReadableStream: streams,
  WritableStream: streams,
  TransformStream: streams,
  AbortController: abort,
  AbortSignal: abort,
  EventTarget: () => require("event-target-shim") as Exports,
  atob: base64,
  btoa: base64,
  structuredClone: () => ({
    structuredClone: (require("@ungap/structured-clone") as { default: unknown }).default,
  }),
  self: () => ({ self: globalThis }),
};

const used: string[] = [];
Object.assign(Reflect.get(globalThis, "spectaxScript") as object, { usedStandIns: used });

/** A package that looks for a native one to defer to must find none. */
let isLoading = false;

for (const name of standInNames.filter((each) => !(each in globalThis))) {
  const set = (value: unknown): void =>
    void Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  const get = (): unknown => {
    if (isLoading) return undefined;
    // whatwg-url takes these as it loads.
    if (loaders[name] === url)
      for (const each of ["TextEncoder", "TextDecoder"]) Reflect.get(globalThis, each);
    isLoading = true;
    const value = loaders[name]()[name];
    isLoading = false;
    if (name !== "self") used.push(name);
    set(value);
    return value;
  };
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}
