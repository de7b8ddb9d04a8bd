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
import { gunzipSync, gzipSync } from "node:zlib";
import type { z } from "zod";
import { entrySchema } from "../measure/entries.js";
import { BadInput, messageOf } from "../system/errors.js";
import { writeWhole } from "../system/files.js";
import { faultOf } from "../system/schema.js";
import {
  type Entry,
  type RecordFile,
  type Sitting,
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

function parseLine<T>(schema: z.ZodType<T>, line: string, path: string, index: number): T {
  try {
    const value = JSON.parse(line) as { version?: number } | null;
    if (Number(value?.version) > formatVersion)
      throw new Error(`format version ${value?.version} needs a newer spectax`);
    return schema.parse(value);
  } catch (error) {
    throw new BadInput(`${path}, line ${index + 1}: ${faultOf(error)}`);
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

function bytesOf(path: string): Uint8Array {
  const bytes = readFileSync(path);
  try {
    return path.endsWith(".gz") ? gunzipSync(bytes) : bytes;
  } catch (error) {
    throw new BadInput(`${path}: ${messageOf(error)}`);
  }
}

function readRecordFile(path: string): RecordFile[] {
  const text = new TextDecoder().decode(bytesOf(path));
  // A power cut can leave zeros in place of what was written after the last finished block.
  const hole = text.indexOf("\0", Math.max(text.lastIndexOf('"block-end"'), 0));
  const lines = (hole < 0 ? text : text.slice(0, hole)).split("\n");
  // A kill or a full disk can tear the last line, which then belongs to no finished block.
  if (!isJson(lines.at(-1) ?? "")) lines.pop();
  const first = lines.findIndex((line) => line.trim());
  if (first < 0) return [];
  const sitting = parseLine(sittingSchema, lines[first] ?? "", path, first);
  const entries: Entry[] = [];
  for (const [index, line] of lines.entries()) {
    if (index > first && line.trim()) entries.push(parseLine(entrySchema, line, path, index));
  }
  return [{ sitting, entries, path }];
}

function recordFilesOf(folder: string): string[] {
  const records = join(folder, "records");
  if (!existsSync(records) || !statSync(records).isDirectory()) return [];
  return readdirSync(records)
    .filter((name) => /^[^.].*\.jsonl(\.gz)?$/.test(name))
    .sort()
    .map((name) => join(records, name));
}

/** The sittings of a results folder, oldest first. */
export const readRecords = (folder: string): RecordFile[] =>
  recordFilesOf(folder).flatMap(readRecordFile);

/** A folder, and all those in it. Links are followed only at the top, so there is no cycle. */
export function foldersIn(folder: string, isTop = true): string[] {
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  if (!isFolder(folder)) return [];
  const inside = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || (isTop && entry.isSymbolicLink()))
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("."))
    .sort();
  return [folder, ...inside.flatMap((name) => foldersIn(join(folder, name), false))];
}

/** Those of every part and host under a folder. */
export const recordFilesIn = (folder: string): string[] => foldersIn(folder).flatMap(recordFilesOf);

export const readAllRecords = (folder: string): RecordFile[] =>
  recordFilesIn(folder).flatMap(readRecordFile);

/** Writes a whole sitting, compressed. */
export function writeRecords(folder: string, { sitting, entries }: RecordFile): void {
  const lines = [sitting, ...entries].map((line) => `${JSON.stringify(line)}\n`);
  const path = join(folder, "records", `${encodeURIComponent(sitting.id)}.jsonl.gz`);
  writeWhole(path, gzipSync(lines.join(""), { level: 9 }));
}
