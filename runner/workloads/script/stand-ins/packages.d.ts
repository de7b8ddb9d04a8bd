// These packages have no types that Node's way of resolving finds.

declare module "whatwg-url" {
  export const { URL, URLSearchParams }: typeof globalThis;
}

declare module "event-target-shim" {
  export const { Event, EventTarget }: typeof globalThis;
  export function setErrorHandler(handle: (error: unknown) => void): void;
  export function setWarningHandler(handle: () => void): void;
  export function getEventAttributeValue(target: EventTarget, type: string): unknown;
  export function setEventAttributeValue(target: EventTarget, type: string, value: unknown): void;
}

declare module "undici/lib/web/fetch/*" {
  export const { FormData, Headers, Request, Response }: typeof globalThis;
}
