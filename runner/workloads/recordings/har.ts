// HAR 1.2, as browsers, proxies and Playwright write it. It is read one entry at a time.

import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { JSONParser } from "@streamparser/json";
import { z } from "zod";
import { wordsOfBody } from "../../engines/browser/pages/matching.js";
import { faultOf } from "../../system/schema.js";
import { countOf } from "../../system/text.js";
import { type Exchange, type Header, purposeOf, valueIn } from "./exchange.js";
import type { Recording } from "./recording.js";

/** Reads a file that holds a body, by the name that the HAR gives it. */
export type ReadAttached = (name: string) => Promise<Buffer>;

/** Firefox cuts a body at this size, unless devtools.netmonitor.responseBodyLimit is 0. */
const firefoxLimit = 2 ** 20;

const text = z.string().optional().catch(undefined);
/** HAR has -1 for a number that is not known. */
const amount = z.number().nonnegative().optional().catch(undefined);
const moment = text.transform((given) => Date.parse(given ?? "") || undefined);
const pairs = z
  .array(z.object({ name: z.string(), value: z.coerce.string().default("") }))
  .nullish()
  .transform((all) => (all ?? []).map(({ name, value }): [string, string] => [name, value]));
const headers = pairs.transform((all) =>
  all.map(([name, value]): Header => [name.toLowerCase(), value]),
);
const content = { text, encoding: text, _file: text };

const entrySchema = z.object({
  pageref: text,
  startedDateTime: moment,
  time: amount,
  _resourceType: text,
  request: z.object({
    method: z.string(),
    url: z.string(),
    headers,
    postData: z
      .object({ ...content, mimeType: text, params: pairs.catch([]) })
      .optional()
      .catch(undefined),
  }),
  response: z
    .object({
      status: amount,
      headers,
      redirectURL: text,
      content: z.object({ ...content, size: amount, mimeType: text }).catch({}),
    })
    .nullish(),
});
type Entry = z.infer<typeof entrySchema>;

const pageSchema = z.object({
  id: text,
  startedDateTime: moment,
  pageTimings: z.object({ onLoad: amount }).catch({}),
});

const bytesOf = (
  { text = "", encoding, _file: file }: z.infer<z.ZodObject<typeof content>>,
  readAttached: ReadAttached,
): Promise<Buffer> | Buffer =>
  file ? readAttached(file) : Buffer.from(text, encoding === "base64" ? "base64" : "utf8");

async function postedIn({ request }: Entry, readAttached: ReadAttached): Promise<Buffer> {
  const { params = [], ...data } = request.postData ?? {};
  const bytes = await bytesOf(data, readAttached);
  return bytes.length > 0 ? bytes : Buffer.from(String(new URLSearchParams(params)));
}

async function exchangeOf(
  entry: Entry,
  recording: Recording,
  readAttached: ReadAttached,
): Promise<Exchange> {
  const { request, response } = entry;
  const { status = 0, headers: given = [], redirectURL, content = {} } = response ?? {};
  const { size, mimeType, text, encoding, _file: file } = content;
  const isText = !file && encoding !== "base64";
  let type = valueIn(given, "content-type") ?? mimeType;
  // Text was decoded as it was recorded, and is UTF-8 from here on.
  if (type && isText && /[^\0-\x7f]/.test(text ?? ""))
    type = `${type.split(";")[0]}; charset=utf-8`;
  const own = Object.entries({
    "content-type": type,
    location: valueIn(given, "location") ?? redirectURL,
  });
  const headers = [
    ...given.filter(([name]) => !own.some(([other]) => other === name)),
    ...own.filter((header): header is Header => Boolean(header[1])),
  ];
  const bytes = await bytesOf(content, readAttached);
  const isCut = [bytes.length, text?.length].includes(firefoxLimit) && Number(size) > bytes.length;
  // A beacon's answer may have no size.
  const isEmpty = request.method === "GET" ? size === 0 : !size;
  const hasBody = !isCut && (bytes.length > 0 || (isEmpty && status !== 304));
  return {
    method: request.method,
    url: request.url,
    posted: wordsOfBody(await postedIn(entry, readAttached)),
    wanted: purposeOf(request.headers, entry._resourceType),
    // The tools give a cached response's body with its 304.
    status: status === 304 && hasBody ? 200 : status,
    headers,
    ...(hasBody ? recording.addBody({ url: request.url, headers }, bytes, isText) : { isCut }),
    started: entry.startedDateTime,
    durationMs: entry.time,
    pageId: entry.pageref,
  };
}

/** It adds the HAR's pages to `pages` as it meets them. */
async function* entriesIn(chunks: AsyncIterable<Buffer>, pages: unknown[]): AsyncGenerator<Entry> {
  const entries: unknown[] = [];
  let count = 0;
  const parser = new JSONParser({
    paths: ["$.log.entries.*", "$.log.pages.*"],
    keepStack: false,
    stringBufferSize: 1 << 16,
  });
  parser.onValue = ({ value, stack }) =>
    void (stack.at(-1)?.key === "pages" ? pages : entries).push(value);
  let decoder: TextDecoder | undefined;

  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    try {
      parser.write(decoder.decode(chunk, { stream: true }));
    } catch {
      // The parser's own message quotes the value, which may be a cookie.
      throw new Error(`it is not JSON after ${countOf(count + entries.length, "request")}`);
    }
    for (const given of entries.splice(0)) {
      const { data: entry, error } = entrySchema.safeParse(given);
      if (!entry) throw new Error(`entry ${count + 1}: ${faultOf(error)}`);
      count++;
      yield entry;
    }
  }
  if (!parser.isEnded) throw new Error("it ends too soon");
}

export interface HarRequest {
  url: string;
  method: string;
  headers: Header[];
  /** Undefined if it had one that the HAR lacks. */
  body?: Buffer;
  started?: number;
}

export async function* requestsInHar(
  chunks: AsyncIterable<Buffer>,
  readAttached: ReadAttached,
): AsyncGenerator<HarRequest> {
  for await (const entry of entriesIn(chunks, [])) {
    const { url, method, headers, postData } = entry.request;
    const body = await postedIn(entry, readAttached);
    const [stated, type] = [valueIn(headers, "content-type"), postData?.mimeType];
    // A form's fields do not give back its multipart body.
    const hasOnlyFields =
      /^multipart/i.test(stated ?? type ?? "") && !postData?.text && !postData?._file;
    const isLost =
      hasOnlyFields || (body.length === 0 && Number(valueIn(headers, "content-length")) > 0);
    if (type && !stated) headers.push(["content-type", type]);
    yield { url, method, headers, body: isLost ? undefined : body, started: entry.startedDateTime };
  }
}

export async function readHar(
  chunks: AsyncIterable<Buffer>,
  recording: Recording,
  readAttached: ReadAttached,
): Promise<void> {
  const pageIds: (string | undefined)[] = [];
  const pages: unknown[] = [];
  for await (const entry of entriesIn(chunks, pages)) {
    recording.add(await exchangeOf(entry, recording, readAttached));
    pageIds.push(entry.pageref);
  }

  const listed = pages.flatMap((page) => pageSchema.safeParse(page).data ?? []);
  for (const id of new Set(pageIds.flatMap((id) => id ?? []))) {
    const { startedDateTime: began, pageTimings } = listed.find((page) => page.id === id) ?? {};
    const loadEvent = began && pageTimings?.onLoad ? began + pageTimings.onLoad : undefined;
    recording.pages.push({ id, loadEvent });
  }
}
