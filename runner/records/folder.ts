import {
  appendFileSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readdirSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { BadInput, messageOf } from "../support/errors.js";
import {
  type Entry,
  type RecordFile,
  type Sitting,
  entrySchema,
  formatVersion,
  sittingSchema,
} from "./format.js";

function flush(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Starts a file of its own for the sitting, so that nothing is ever added after a torn line. */
export function startRecording(folder: string, sitting: Sitting): (entry: Entry) => void {
  const records = join(folder, "records");
  const path = join(records, `${sitting.id}.jsonl`);
  const append = (line: Sitting | Entry): void => appendFileSync(path, `${JSON.stringify(line)}\n`);
  mkdirSync(records, { recursive: true });
  append(sitting);
  [records, folder].forEach(flush);
  return (entry) => {
    // A power cut can then neither lose a finished block nor leave the end of an incomplete one.
    if (entry.type === "block-end") flush(path);
    append(entry);
    if (entry.type === "block-end") flush(path);
  };
}

function parseLine<T>(schema: z.ZodType<T>, line: string, where: string): T {
  try {
    const value: unknown = JSON.parse(line);
    const { data } = z.object({ version: z.int().gt(formatVersion) }).safeParse(value);
    if (data) throw new Error(`format version ${data.version} needs a newer spectax`);
    return schema.parse(value);
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new BadInput(`${where}: ${cause}`);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function readRecordFile(path: string): RecordFile[] {
  const text = new TextDecoder().decode(readFileSync(path));
  // A power cut can leave zeros in place of what was written after the last finished block.
  const hole = text.indexOf("\0", Math.max(text.lastIndexOf('"block-end"'), 0));
  const lines = (hole < 0 ? text : text.slice(0, hole)).split("\n");
  // A kill or a full disk can tear the last line, which then belongs to no finished block.
  if (!isJson(lines.at(-1) ?? "")) lines.pop();
  const [first, ...rest] = lines
    .map((line, index) => ({ line, where: `${path}, line ${index + 1}` }))
    .filter(({ line }) => line.trim());
  if (!first) return [];
  return [
    {
      sitting: parseLine(sittingSchema, first.line, first.where),
      entries: rest.map(({ line, where }) => parseLine(entrySchema, line, where)),
    },
  ];
}

/** The sittings of a results folder, oldest first. */
export function readRecords(folder: string): RecordFile[] {
  const records = join(folder, "records");
  if (!existsSync(records)) return [];
  return readdirSync(records)
    .filter((name) => name.endsWith(".jsonl") && !name.startsWith("."))
    .sort()
    .flatMap((name) => readRecordFile(join(records, name)));
}

/** Those, and the sittings of the folders in it, as a study with parts has. */
export function readAllRecords(folder: string): RecordFile[] {
  const inside = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder).sort()
    : [];
  return [folder, ...inside.map((name) => join(folder, name))].flatMap(readRecords);
}
