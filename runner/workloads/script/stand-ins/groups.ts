// The web's globals that a shell is given, in JavaScript. Each group is a file of this folder.

export const groups = {
  encoding: ["TextEncoder", "TextDecoder", "TextEncoderStream", "TextDecoderStream"],
  url: ["URL", "URLSearchParams"],
  streams: [
    "ReadableStream",
    "WritableStream",
    "TransformStream",
    "ByteLengthQueuingStrategy",
    "CountQueuingStrategy",
  ],
  errors: ["DOMException"],
  events: ["Event", "CustomEvent", "EventTarget", "AbortController", "AbortSignal"],
  messages: ["MessageChannel", "MessageEvent"],
  clone: ["structuredClone"],
  bytes: ["Buffer", "atob", "btoa"],
  files: ["Blob", "File"],
  http: ["Headers", "Request", "Response", "FormData"],
  crypto: ["crypto", "CryptoKey"],
};

export type Group = keyof typeof groups;

/** What a group takes as it loads. It sees no others, or it might defer to them as if they were native. */
export const needs: Partial<Record<Group, Group[]>> = {
  url: ["encoding"],
  messages: ["events"],
  http: ["encoding", "url", "streams", "events", "bytes", "files"],
};

export const standInNames = [...Object.values(groups).flat(), "self"];

/** What the names of their files begin with, in a script's copy. */
export const filePrefix = "stand-ins";
