// whatwg-fetch's classes. Their bodies know neither streams nor UTF-8, so they get these.

import "./without-fetch.js";
import * as polyfill from "whatwg-fetch";

type Content = string | Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array> | null;

interface Message {
  headers: Headers;
  bodyUsed: boolean;
  /** The package passes this on when it copies a message. */
  _bodyInit: Content;
}

const isStream = (body: unknown): body is ReadableStream<Uint8Array> =>
  typeof (body as Partial<ReadableStream> | null)?.getReader === "function";

const encoded = (body: string | Uint8Array<ArrayBuffer> | null): Uint8Array<ArrayBuffer> =>
  body instanceof Uint8Array ? body : new TextEncoder().encode(body ?? "");

function contentOf(body?: BodyInit | null): [Content, type?: string] {
  if (body === undefined || body === null) return [null];
  if (typeof body === "string") return [body, "text/plain;charset=UTF-8"];
  if (isStream(body)) return [body];
  if (body instanceof ArrayBuffer) return [new Uint8Array(body.slice(0))];
  if (ArrayBuffer.isView(body))
    return [new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice()];
  if (body instanceof URLSearchParams)
    return [body.toString(), "application/x-www-form-urlencoded;charset=UTF-8"];
  return contentOf(String(body as unknown));
}

async function consume(message: Message): Promise<Exclude<Content, ReadableStream>> {
  if (message.bodyUsed) throw new TypeError("the body has already been read");
  const body = message._bodyInit;
  message.bodyUsed = body !== null;
  if (!isStream(body)) return body;
  const chunks: Uint8Array[] = [];
  for (let reader = body.getReader(), read; !(read = await reader.read()).done;)
    chunks.push(read.value);
  const bytes = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  return bytes;
}

async function textOf(message: Message): Promise<string> {
  const body = await consume(message);
  return body instanceof Uint8Array ? new TextDecoder().decode(body) : (body ?? "");
}

const methods = {
  _initBody(this: Message, body?: BodyInit | null): void {
    const [content, type] = contentOf(body);
    [this._bodyInit, this.bodyUsed] = [content, false];
    if (type && !this.headers.has("content-type")) this.headers.set("content-type", type);
  },
  text(this: Message): Promise<string> {
    return textOf(this);
  },
  async json(this: Message): Promise<unknown> {
    return JSON.parse(await textOf(this)) as unknown;
  },
  async bytes(this: Message): Promise<Uint8Array> {
    return encoded(await consume(this));
  },
  async arrayBuffer(this: Message): Promise<ArrayBuffer> {
    return encoded(await consume(this)).slice().buffer;
  },
};

function streamOf(this: Message): Content {
  const body = this._bodyInit;
  if (body === null || isStream(body)) return body;
  return (this._bodyInit = new ReadableStream<Uint8Array>({
    start: (controller) => (controller.enqueue(encoded(body)), controller.close()),
  }));
}

export const { Headers, Request, Response } = polyfill;

for (const { prototype } of [Request, Response]) {
  const clone = Reflect.get(prototype, "clone") as unknown as (this: Message) => Message;
  Object.defineProperty(Object.assign(prototype, methods), "body", { get: streamOf });
  Reflect.set(prototype, "clone", function (this: Message): Message {
    const copy = clone.call(this);
    if (isStream(this._bodyInit)) [this._bodyInit, copy._bodyInit] = this._bodyInit.tee();
    return copy;
  });
}

Response.json = (data: unknown, init?: ResponseInit): Response => {
  const headers = new Headers(init?.headers);
  if (!headers.has("content-type")) headers.set("content-type", "application/json");
  return new Response(JSON.stringify(data), { ...init, headers });
};

// The package joins them with commas, which a date has too.
Headers.prototype.getSetCookie = function (this: Headers): string[] {
  return this.get("set-cookie")?.split(/, (?=[^;,= ]+=)/) ?? [];
};
