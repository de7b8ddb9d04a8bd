// Turns a recording's exchanges into the responses that are replayed. Only one body is in memory at a time.

import { closeSync, openSync, writeFileSync } from "node:fs";
import { validateHeaderName, validateHeaderValue } from "node:http";
import { encoders } from "../../engines/browser/pages/encodings.js";
import { type Stored, isRedirect } from "../../engines/browser/pages/replay.js";
import type { Exchange, Found } from "./exchange.js";

export const mostResponses = 50_000;

/** Those of the old connection, of the old day, and those that would lead a browser elsewhere. */
const dropped =
  /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings|content-(length|encoding)|date|age|alt-svc|nel|report-to|reporting-endpoints|expect-ct|public-key-pins.*|www-authenticate|clear-site-data)$/;

/** HTTP/2 refuses a second one of most. */
const repeatable = ["set-cookie", "content-security-policy", "link", "vary", "cache-control"];

function isValid(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}

function headersOf({ headers }: Exchange): Stored["headers"] {
  const all = headers.flatMap(([name, values]) =>
    values.split("\n").map((value) => [name.toLowerCase(), value.trim()] as const),
  );
  const kept = new Map<string, string | string[]>();
  for (const [name, value] of all.filter((each) => !dropped.test(each[0]) && isValid(...each))) {
    // A cookie would have expired since.
    const own = name === "set-cookie" ? value.replace(/;\s*expires=[^;]*/i, "") : value;
    kept.set(name, repeatable.includes(name) ? [kept.get(name) ?? [], own].flat() : own);
  }
  const valueOf = (wanted: string): string => all.find(([name]) => name === wanted)?.[1] ?? "";
  const freshMs = Date.parse(valueOf("expires")) - Date.parse(valueOf("date"));
  if (freshMs > 0 && !kept.has("cache-control"))
    kept.set("cache-control", `max-age=${Math.round(freshMs / 1000)}`);
  // Node 20 cannot write zstd.
  const encoding = valueOf("content-encoding").toLowerCase().replace("zstd", "br");
  if (Object.hasOwn(encoders, encoding)) kept.set("content-encoding", encoding);
  return Object.fromEntries(kept);
}

export function withoutFragment(url: string): string | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol)) return undefined;
  return Object.assign(parsed, { hash: "", username: "", password: "" }).href;
}

/** A WARC keeps a body once, however many responses had it. */
function revisited(first: Stored, again: Stored): Stored {
  const isBare = again.status === 304 || Object.keys(again.headers).length === 0;
  const { status, headers } = isBare ? first : again;
  const own = Object.entries({ ...headers, "content-encoding": first.headers["content-encoding"] });
  const kept = own.filter(
    (header): header is [string, string | string[]] => header[1] !== undefined,
  );
  return {
    ...again,
    status,
    headers: Object.fromEntries(kept),
    offset: first.offset,
    size: first.size,
  };
}

export interface Contents {
  responses: Stored[];
  /** The URLs that the recording calls pages. */
  pages: string[];
  withoutBody: number;
}

export async function storeBodies(found: AsyncIterable<Found>, path: string): Promise<Contents> {
  const contents: Contents = { responses: [], pages: [], withoutBody: 0 };
  const byDigest = new Map<string, Stored>();
  const file = openSync(path, "w", 0o600);
  let offset = 0;
  try {
    for await (const each of found) {
      const url = withoutFragment("page" in each ? each.page : each.url);
      if (url && ("page" in each || each.isPage)) contents.pages.push(url);
      if (!url || "page" in each || !(each.status >= 200 && each.status < 600)) continue;
      const { method, status, body, digest = "" } = each;
      const stored = { method, url, status, headers: headersOf(each), offset, size: 0 };
      const same = body ? undefined : byDigest.get(digest);
      if (status === 304 && !same) contents.withoutBody++;
      else if (same) contents.responses.push(revisited(same, stored));
      else if (body?.length) {
        const bytes = encoders[String(stored.headers["content-encoding"])]?.(body) ?? body;
        writeFileSync(file, bytes);
        [stored.size, offset] = [bytes.length, offset + bytes.length];
        contents.responses.push(stored);
        if (digest) byDigest.set(digest, stored);
      } else if (body || isRedirect(stored) || status !== 200 || method !== "GET") {
        delete stored.headers["content-encoding"];
        contents.responses.push(stored);
      } else contents.withoutBody++;
      if (contents.responses.length > mostResponses)
        throw new Error(`it has over ${mostResponses} responses`);
    }
  } finally {
    closeSync(file);
  }
  return contents;
}
