// A recording, as runner/workloads/recordings/ leaves it: an index, and one file of all its bodies.

import { closeSync, existsSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { greatest, group, intersection } from "d3-array";
import type { Note } from "../../../study/notes.js";
import type { Answer, Site } from "./site.js";

export const [indexName, bodiesName] = ["replay.json", "replay.bodies"];

export interface Stored extends Omit<Answer, "body"> {
  method: string;
  url: string;
  offset: number;
  size: number;
}

export interface ReplayIndex {
  /** Of the user's file. */
  hash: string;
  pages: Site["pages"];
  responses: Stored[];
  notes: Note[];
}

export const isReplay = (folder: string): boolean => existsSync(join(folder, indexName));

export const readReplayIndex = (folder: string): ReplayIndex =>
  JSON.parse(readFileSync(join(folder, indexName), "utf8")) as ReplayIndex;

export const isRedirect = ({ status, headers }: Omit<Answer, "body">): boolean =>
  status >= 300 && status < 400 && "location" in headers;

const withoutQuery = (url: string): string => url.split("?", 1)[0] ?? "";

/** A query often holds the time, or a random number. The choice depends on the request alone. */
function nearest(url: URL, candidates: Stored[]): Stored[] {
  const exact = candidates.filter((each) => each.url === url.href);
  if (exact.length > 0) return exact;
  const wordsOf = ({ searchParams }: URL): string[] =>
    [...searchParams].flatMap(([name, value]) => [name, `${name}=${value}`]);
  const likeness = (each: Stored): number =>
    intersection(wordsOf(url), wordsOf(new URL(each.url))).size;
  const best = greatest(candidates, likeness);
  return candidates.filter((each) => each.url === best?.url);
}

function bodyOf({ size, offset }: Stored, folder: string): Buffer {
  const [body, file] = [Buffer.alloc(size), openSync(join(folder, bodiesName), "r")];
  try {
    readSync(file, body, 0, size, offset);
    return body;
  } finally {
    closeSync(file);
  }
}

export function replaySite(folder: string): Site {
  const { pages, responses } = readReplayIndex(folder);
  const byPath = group(responses, ({ url }) => withoutQuery(url));
  const followed = new Set<Stored>();
  return {
    hosts: [...new Set(responses.map(({ url }) => new URL(url).hostname))],
    pages,
    isRecording: true,
    rewind: () => followed.clear(),
    answer(url, method) {
      const all = byPath.get(withoutQuery(url.href)) ?? [];
      const own = nearest(
        url,
        all.filter((each) => each.method === method),
      );
      // A page may redirect, set a cookie, and come back to the same URL.
      const [first] = own.filter((each) => !followed.has(each));
      const best = own.find(({ status, size }) => status === 200 && size > 0);
      const stored = first && isRedirect(first) ? first : (best ?? first ?? own.at(-1));
      if (!stored) return "the recording has no answer to that";
      if (isRedirect(stored)) followed.add(stored);
      return { status: stored.status, headers: stored.headers, body: bodyOf(stored, folder) };
    },
  };
}
