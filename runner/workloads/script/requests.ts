// What a fetch handler is called with: a URL on each line, or a HAR. No message may quote any of it.

import { createReadStream, readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { BadInput, messageOf } from "../../system/errors.js";
import { attachedReader, largestGiB, uncompressed } from "../recordings/containers.js";
import { type HarRequest, requestsInHar } from "../recordings/har.js";

/** As the engine is given it. Each character of the body is a byte. */
export interface GivenRequest {
  url: string;
  method: string;
  headers: [string, string][];
  body?: string;
}

const [mostRequests, largestMiB] = [10_000, 16];
const tooLarge = (): Error => new Error(`its requests are over ${largestMiB} MiB`);

/** As a server sees it: with no password and no fragment. */
function webUrlOf(text: string): string | undefined {
  const whole = text.startsWith("/") ? `http://localhost${text}` : text;
  if (!/^https?:\/\//i.test(whole) || !URL.canParse(whole)) return undefined;
  return Object.assign(new URL(whole), { username: "", password: "", hash: "" }).href;
}

function* requestsInLines(path: string): Generator<GivenRequest, void> {
  if (statSync(path).size > largestMiB << 20) throw tooLarge();
  const bytes = readFileSync(path);
  let text;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is neither UTF-8 nor UTF-16. Save it as UTF-8");
  }
  for (const [n, given] of text.split(/\r\n?|\n/).entries()) {
    const line = given.trim();
    if (line === "" || line.startsWith("#")) continue;
    const url = /[\s\p{Cc}]/u.test(line) ? undefined : webUrlOf(line);
    if (!url)
      throw new Error(
        `line ${n + 1} should be one URL, or a path that begins with /, with any space as %20`,
      );
    yield { url, method: "GET", headers: [] };
  }
}

const asBytes = (text: string): string =>
  /[^\0-\xff]/.test(text) ? Buffer.from(text).toString("latin1") : text;

/** Undefined for what never reaches a handler, such as a data: URL or a proxy's tunnel. */
function givenOf(recorded: HarRequest, place: string): GivenRequest | undefined {
  const [url, method] = [webUrlOf(recorded.url), recorded.method.toUpperCase()];
  if (!url || /^(CONNECT|TRACE)$/.test(method)) return undefined;
  const body = /^(GET|HEAD)$/.test(method) ? "" : recorded.body?.toString("latin1");
  if (body === undefined) throw new Error(`${place} was recorded without its body`);
  const headers = recorded.headers
    .filter(([name]) => !name.startsWith(":"))
    .map(([name, value]): [string, string] => [
      name,
      name === "content-length" ? String(body.length) : asBytes(value),
    ]);
  try {
    new Request(url, { method, headers });
  } catch {
    throw new Error(`${place} has a method or a header that HTTP does not allow`);
  }
  return { url, method, headers, body: body || undefined };
}

async function* requestsIn(path: string): AsyncGenerator<GivenRequest & { started?: number }> {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > largestGiB * 2 ** 30) throw new Error(`it is over ${largestGiB} GiB`);
  const chunks = (): AsyncGenerator<Buffer> => uncompressed(() => createReadStream(path));
  let isHar = false;
  for await (const first of chunks()) {
    isHar = /^\s*\{/.test(new TextDecoder(getBOMEncoding(first) ?? "utf-8").decode(first));
    break;
  }
  if (!isHar) return yield* requestsInLines(path);
  let count = 0;
  for await (const recorded of requestsInHar(chunks(), attachedReader(path))) {
    const given = givenOf(recorded, `entry ${++count}`);
    if (given) yield { ...given, started: recorded.started };
  }
}

export async function readRequests(path: string): Promise<GivenRequest[]> {
  const all: [started: number, GivenRequest][] = [];
  let size = 0;
  try {
    for await (const { started = 0, ...request } of requestsIn(path)) {
      if (all.push([started, request]) > mostRequests)
        throw new Error(`it has over ${mostRequests} requests`);
      size += wordsOf(request).length;
      if (size > largestMiB << 20) throw tooLarge();
    }
    if (all.length === 0) throw new Error("it has no HTTP request");
  } catch (error) {
    throw new BadInput(`cannot read the requests in ${path}: ${messageOf(error)}`);
  }
  return all.sort(([a], [b]) => a - b).map(([, request]) => request);
}

const wordsOf = ({ url, headers, body = "" }: GivenRequest): string =>
  [url, ...headers.map(([, value]) => value), body].join("\n");

/** A handler's error or output may quote a request, or a piece of one, decoded or not. */
export function withoutRequests(message: string, requests: GivenRequest[]): string {
  const raw = requests.map(wordsOf).join("\n");
  const decoded = raw.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  const secrets = [raw, Buffer.from(decoded, "latin1").toString()].join("\n");
  return message.replace(/[\p{L}\p{N}]{4,}/gu, (word) => (secrets.includes(word) ? "…" : word));
}
