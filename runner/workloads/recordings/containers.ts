// The files that hold a recording: a HAR or a WARC, plain or compressed, and zips of those.

import { createReadStream, createWriteStream, existsSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import { pipeline as piped, type Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import yauzl from "yauzl";
import { printable } from "../../system/text.js";
import { type ReadAttached, readHar } from "./har.js";
import { type Recording, wholeOf } from "./recording.js";
import { WarcReader } from "./warc.js";

export const largestGiB = 2;
const deepestNesting = 3;

type Open = () => Promise<Readable> | Readable;

/** Webrecorder compresses files that it names .warc. */
export async function* uncompressed(open: Open): AsyncGenerator<Buffer> {
  let isCompressed = false;
  for await (const first of (await open()) as AsyncIterable<Buffer>) {
    isCompressed = first.toString("hex", 0, 2) === "1f8b";
    break;
  }
  const stream = await open();
  try {
    // Node 20's compose() can lose an error, and then never ends. Here the reader gets it.
    yield* isCompressed ? piped(stream, createGunzip(), () => {}) : stream;
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (!code.startsWith("Z_")) throw error;
    throw new Error(code === "Z_BUF_ERROR" ? "it ends too soon" : "its compressed data is damaged");
  }
}

const lacking = (name: string): Error =>
  new Error(`it has a body in the file ${printable(name)}, which is not beside it`);

/** Undefined for a file outside the HAR's own folder, which the page must not be served. */
export function attachedTo(har: string, name: string): string | undefined {
  const [folder, path] = [realpathSync(dirname(har)), join(dirname(har), name)];
  return existsSync(path) && realpathSync(path).startsWith(join(folder, sep)) ? path : undefined;
}

export const attachedReader =
  (har: string): ReadAttached =>
  (name) => {
    const file = attachedTo(har, name);
    if (!file) throw lacking(name);
    return wholeOf(createReadStream(file));
  };

/** `scratch` is a folder for a WACZ that is inside another. */
export async function readInto(recording: Recording, path: string, scratch: string): Promise<void> {
  const warcs = new WarcReader(recording);

  async function readZip(file: string, depth: number): Promise<void> {
    const zip = await yauzl.openPromise(file, { autoClose: false }).catch((error: Error) => {
      throw "code" in error ? error : new Error("it is no zip file, or it ends too soon");
    });
    try {
      const entries = new Map<string, yauzl.Entry>();
      for await (const entry of zip.eachEntry())
        if (!entry.fileName.startsWith("__MACOSX/")) entries.set(entry.fileName, entry);
      for (const [name, entry] of entries) {
        const open = (): Promise<Readable> => zip.openReadStreamPromise(entry);
        if (entry.uncompressedSize > largestGiB * 2 ** 30)
          throw new Error(`a file in it is over ${largestGiB} GiB`);
        if (/\.warc(\.gz)?$/i.test(name)) await warcs.read(uncompressed(open));
        if (/(^|\/)pages\/pages\.jsonl$/.test(name))
          for (const line of String(await wholeOf(await open())).split("\n")) {
            const { url } = JSON.parse(line.trim() || "{}") as { url?: unknown };
            if (typeof url === "string") recording.pages.push({ url });
          }
        if (/\.har$/i.test(name))
          await readHar(uncompressed(open), recording, async (beside) => {
            const attached = entries.get(posix.join(posix.dirname(name), beside));
            if (!attached) throw lacking(beside);
            return wholeOf(await zip.openReadStreamPromise(attached));
          });
        if (/\.wacz$/i.test(name)) {
          if (depth === deepestNesting) throw new Error(`its zips are over ${depth} deep`);
          const inner = join(scratch, `${depth}.wacz`);
          await pipeline(await open(), createWriteStream(inner, { mode: 0o600 }));
          await readZip(inner, depth + 1);
          rmSync(inner);
        }
      }
    } finally {
      zip.close();
    }
  }

  const open = (): Readable => createReadStream(path);
  if (/\.har(\.gz)?$/i.test(path)) {
    return readHar(uncompressed(open), recording, (name) => {
      recording.attached.add(name);
      return attachedReader(path)(name);
    });
  }
  await (/\.(wacz|zip)$/i.test(path) ? readZip(path, 1) : warcs.read(uncompressed(open)));
  await warcs.finish();
}
