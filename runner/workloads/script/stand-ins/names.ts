/** The web's globals that a shell is given, in JavaScript. */
export const standInNames = [
  ...(["URL", "URLSearchParams", "Headers", "Request", "Response"] as const),
  ...(["TextEncoder", "TextDecoder", "TextEncoderStream", "TextDecoderStream"] as const),
  ...(["ReadableStream", "WritableStream", "TransformStream"] as const),
  ...(["AbortController", "AbortSignal", "EventTarget"] as const),
  ...(["atob", "btoa", "structuredClone", "self"] as const),
];
