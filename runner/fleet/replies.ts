// Reads what a host sent back, which a login script, or damage, may have changed.

import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { extract } from "tar-stream";
import { z } from "zod";
import { limits } from "../records/lines.js";
import { Failure } from "../system/errors.js";
import { faultOf } from "../system/schema.js";

const [opening, closing] = ["\n@spectax\n", "\n@spectax-end\n"];

export const hasEnded = (output: Buffer): boolean => output.includes(closing);

/** What host.sh printed, without what came before and after. */
export function answerIn(output: Buffer): Buffer | undefined {
  const [start, end] = [output.indexOf(opening), output.lastIndexOf(closing)];
  return start >= 0 && end > start ? output.subarray(start + opening.length, end) : undefined;
}

const stateSchema = z.enum(["idle", "running", "queued"]);

export interface Polled {
  state: z.infer<typeof stateSchema>;
  /** Slurm's reason for a wait, or its word for how the last job ended. */
  reason: string;
  /** The records that the host has. */
  files: string[];
}

export function refuseAnswer(error: unknown): never {
  throw new Failure(`its answer cannot be read: ${faultOf(error)}`);
}

async function filesOf(compressed: Buffer): Promise<Map<string, Buffer>> {
  const archive = extract();
  archive.end(gunzipSync(compressed, { maxOutputLength: limits.text }));
  const files = new Map<string, Buffer>();
  for await (const entry of archive) files.set(entry.header.name, await buffer(entry));
  return files;
}

/** `sent` are the files that differ from our copies. */
export async function readPoll(answer: Buffer): Promise<Polled & { sent: Map<string, Buffer> }> {
  try {
    const split = answer.indexOf("\n\n");
    const [first = "", ...files] = answer.subarray(0, split).toString().split("\n");
    const [state, ...reason] = first.split(" ");
    const sent = await filesOf(answer.subarray(split + 2));
    return { state: stateSchema.parse(state), reason: reason.join(" "), files, sent };
  } catch (error) {
    refuseAnswer(error);
  }
}
