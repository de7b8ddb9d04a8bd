// What measuring gives. Each is a line of the records.

import { z } from "zod";
import { faultKinds } from "../system/fault.js";

const positive = z.number().positive();
const place = { block: z.int(), test: z.string(), arm: z.string() };

export const entrySchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("turns"),
    ...place,
    /** The subtest. */
    part: z.string(),
    warmup: z.int(),
    iterations: z.array(z.int().positive()).min(1),
    ms: z.array(z.number().nonnegative()).min(1),
    /** The probe's readings in each turn, in instructions a cycle. */
    widths: z.array(z.array(z.number().nonnegative())).optional(),
  }),
  z.object({
    type: z.literal("stall"),
    ...place,
    cause: z.enum(["stopped", "descheduled"]),
    /** The turn's time off the CPU. */
    ms: z.number(),
    /** The test was run again, so this turn is in no figure. */
    isRepeated: z.boolean(),
  }),
  // Its `figure` is the name of the score.
  z.object({ type: z.literal("score"), ...place, figure: z.string(), score: positive }),
  z.object({ type: z.literal("load"), ...place, values: z.record(z.string(), positive) }),
  z.object({
    type: z.literal("failure"),
    ...place,
    kind: z.enum(faultKinds),
    message: z.string(),
    command: z.string().optional(),
  }),
  z.object({
    type: z.literal("block-end"),
    block: z.int(),
    ended: z.string(),
    seconds: z.number().optional(),
  }),
]);
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export function entriesOf<Type extends Entry["type"]>(
  type: Type,
  files: { entries: Entry[] }[],
): EntryOf<Type>[] {
  return files.flatMap(({ entries }) =>
    entries.filter((entry): entry is EntryOf<Type> => entry.type === type),
  );
}
