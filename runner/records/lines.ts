// The lines of record files, plain or compressed, a piece at a time and within limits.

import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Inflate } from "pako";
import { BadInput } from "../system/errors.js";

const MiB = 2 ** 20;

/** The last two are of all the files that one command reads. */
export const limits = { line: 16 * MiB, lines: 10_000_000, text: 1024 * MiB };

function* piecesOf(path: string, size: number): Generator<Uint8Array> {
  // A pipe would never open.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (!fstatSync(file).isFile()) throw new BadInput(`${path} is not a regular file`);
    for (const piece = Buffer.alloc(size); ;) {
      const length = readSync(file, piece);
      if (length === 0) return;
      yield piece.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** Node's own zlib streams only asynchronously. */
function* inflated(path: string): Generator<Uint8Array> {
  const [inflater, ready] = [new Inflate({ windowBits: 31 }), [] as Uint8Array[]];
  let isWhole = false;
  inflater.onData = (piece) => void ready.push(piece as Uint8Array);
  inflater.onEnd = (status) => void (isWhole = status === 0);
  // Each may grow a thousandfold.
  for (const piece of piecesOf(path, 16 * 1024)) {
    isWhole = false;
    if (!inflater.push(piece)) break;
    yield* ready.splice(0);
  }
  if (!isWhole) throw new BadInput(`${path} is cut short, or is no sound gzip file`);
}

/** Gives the lines in batches. The last line is what follows the last line end. */
export function* linesOf(path: string): Generator<string[]> {
  let [decoder, unfinished, count]: [TextDecoder | undefined, string, number] = [undefined, "", 0];
  for (const piece of path.endsWith(".gz") ? inflated(path) : piecesOf(path, MiB / 4)) {
    decoder ??= new TextDecoder(getBOMEncoding(piece) ?? "utf-8");
    const lines = decoder.decode(piece, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    if (lines[0].length > limits.line)
      throw new BadInput(`${path}, line ${count + 1}: a line has at most ${limits.line / MiB} MiB`);
    unfinished = lines.pop() ?? "";
    count += lines.length;
    yield lines;
  }
  yield [unfinished];
}

/** It parses nothing, so that too much is refused before it fills the memory. */
export function requireWithinLimits(paths: string[]): void {
  let [count, size] = [0, 0];
  for (const path of paths) {
    for (const lines of linesOf(path)) {
      count += lines.length;
      for (const line of lines) size += line.length;
      if (count <= limits.lines && size <= limits.text) continue;
      throw new BadInput(
        `${path} takes the records past their limit of ${limits.lines / 1e6} million lines and ${limits.text / MiB} MiB of text`,
      );
    }
  }
}
