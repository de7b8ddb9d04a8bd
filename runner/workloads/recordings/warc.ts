// WARC, plain or compressed, and WACZ, which is a zip of those with a list of pages.

import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { WARCParser, type WARCRecord } from "warcio";
import yauzl from "yauzl";
import { z } from "zod";
import { decoders, largestBody } from "../../engines/browser/pages/encodings.js";
import type { Exchange, Found, NamedPage } from "./exchange.js";

/** warcio undoes chunks, gzip and deflate. Some tools store a body decoded, whatever its header says. */
async function bodyOf(record: WARCRecord): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of record) {
    chunks.push(chunk);
    if ((size += chunk.length) > largestBody)
      throw new Error(`a body is over ${largestBody / 2 ** 20} MiB`);
  }
  const body = Buffer.concat(chunks);
  const encoding = record.httpHeaders?.headers.get("content-encoding")?.toLowerCase() ?? "";
  try {
    return (["br", "zstd"].includes(encoding) && decoders[encoding]?.(body)) || body;
  } catch {
    return body;
  }
}

async function exchangeOf(record: WARCRecord): Promise<Exchange> {
  const { httpHeaders, warcType, warcContentType } = record;
  return {
    method: "GET",
    url: record.warcTargetURI ?? "",
    status: httpHeaders ? Number(httpHeaders.statusCode) : 200,
    headers: httpHeaders
      ? [...(httpHeaders.headers as Map<string, string>)]
      : warcType === "resource"
        ? [["content-type", warcContentType ?? ""]]
        : [],
    body: warcType === "revisit" ? undefined : await bodyOf(record),
    digest: record.warcPayloadDigest ?? undefined,
  };
}

const listOfPages = z.object({ pages: z.array(z.object({ url: z.string() })) });

/** Webrecorder names a recording's pages in a warcinfo record. */
async function pagesIn(record: WARCRecord): Promise<NamedPage[]> {
  const [, json = "{}"] = /^json-metadata: (.*)/m.exec(String(await bodyOf(record))) ?? [];
  const { pages = [] } = listOfPages.safeParse(JSON.parse(json)).data ?? {};
  return pages.map(({ url }) => ({ page: url }));
}

async function* recordsIn(stream: Readable): AsyncGenerator<Found> {
  // A request comes just before its response, or just after.
  let request: Pick<Exchange, "url" | "method" | "isPage"> | undefined;
  let response: Exchange | undefined;
  for await (const record of new WARCParser(stream)) {
    const raw = record.reader;
    if (record.warcType === "request") {
      const { method = "GET", headers } = record.httpHeaders ?? {};
      const isPage = headers?.get("sec-fetch-dest") === "document";
      request = { url: record.warcTargetURI ?? "", method, isPage };
    } else if (["response", "resource", "revisit"].includes(record.warcType)) {
      if (response) yield response;
      response = await exchangeOf(record);
    } else if (record.warcType === "warcinfo") {
      yield* await pagesIn(record);
    }
    // warcio would try for ever to skip the rest of a record that was cut off.
    for await (const rest of raw) void rest;
    if (Number(Reflect.get(raw, "limit")) > 0) throw new Error("it ends too soon");
    if (response && response.url === request?.url) {
      yield { ...response, ...request };
      [request, response] = [undefined, undefined];
    }
  }
  if (response) yield response;
}

export const readWarc = (path: string): AsyncGenerator<Found> => recordsIn(createReadStream(path));

export async function* readWacz(path: string): AsyncGenerator<Found> {
  const zip = await yauzl.openPromise(path);
  for await (const entry of zip.eachEntry()) {
    if (/\.warc(\.gz)?$/.test(entry.fileName))
      yield* recordsIn(await zip.openReadStreamPromise(entry));
    if (entry.fileName !== "pages/pages.jsonl") continue;
    for await (const line of createInterface(await zip.openReadStreamPromise(entry))) {
      const { url } = JSON.parse(line.trim() || "{}") as { url?: unknown };
      if (typeof url === "string") yield { page: url };
    }
  }
}
