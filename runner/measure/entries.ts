// What measuring gives. Each is a line of the records.

import { z } from "zod";
import { fidelitySchema } from "../engines/browser/pages/site.js";
import { faultKinds } from "../system/fault.js";

/** A list is then given up at its first fault. */
const abort = { abort: true };
const positive = z.number().positive(abort);
const nonnegative = z.number().nonnegative(abort);
const place = { block: z.int(), test: z.string(), arm: z.string() };

/** What is learnt of a user's script, apart from its time. */
export const callsSchema = z.object({
  /** The time of a call, or of a whole process, that does nothing. */
  emptyMs: nonnegative,
  firstMs: z.number().optional(),
  /** The last call's: its kind, a space and a hash. */
  result: z.string().optional(),
  /** It declares one, and was given none. */
  takesArgument: z.boolean().optional(),
});

/** How one test's figure answered a known slowdown, before it was timed. */
export const sensitivitySchema = z.object({
  test: z.string(),
  /** The share of the slowdown that showed. Null where that could not be tried. */
  shown: z.number().nullable(),
  /** The share of its time in which it did not want a CPU. */
  waiting: z.number().nullable(),
});
export type Sensitivity = z.infer<typeof sensitivitySchema>;

/** Of a test's time. With that much, its CPU time is reported and judged too. */
export const leastWaiting = 0.1;

/** In bytes. The first two are peaks. `mapped` is the part of `resident` that is pages of files. */
const sizesSchema = z
  .object({ resident: positive, heap: positive, code: positive, mapped: positive })
  .partial();

export const entrySchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("turns"),
    ...place,
    /** The subtest. */
    part: z.string(),
    warmup: z.int(),
    iterations: z.array(z.int().positive(abort)).min(1),
    ms: z.array(nonnegative).min(1),
    /** The probe's readings in each turn, in instructions a cycle. */
    widths: z.array(z.array(nonnegative)).optional(),
    /** The core's clock, as the median of those readings. */
    ghz: positive.optional(),
  }),
  // Of a metric that has no line of its own.
  z.object({ type: z.literal("sample"), ...place, metric: z.string(), value: positive }),
  z.object({
    type: z.literal("percentiles"),
    ...place,
    part: z.string(),
    /** How many were timed one by one. */
    calls: z.int(),
    /** By percentile. One is missing if the calls were too few, or too short for the clock. */
    ms: z.record(z.string(), positive),
  }),
  z.object({
    type: z.literal("stall"),
    ...place,
    cause: z.enum(["stopped", "descheduled"]),
    /** The turn's time off the CPU. */
    ms: z.number(),
    /** It was somewhere in a run of the suite's own driver, of which `test` is the first. */
    isOfSuite: z.boolean().optional(),
    /** The test was run again, so this turn is in no figure. */
    isRepeated: z.boolean(),
  }),
  z.object({ type: z.literal("memory"), ...place, sizes: sizesSchema }),
  z.object({ type: z.literal("calls"), ...place, ...callsSchema.shape }),
  // Its `figure` is the name of the score.
  z.object({
    type: z.literal("score"),
    ...place,
    figure: z.string(),
    score: positive,
    /** Where a command printed it. */
    printed: z
      .object({ line: z.string(), number: z.string(), unit: z.string(), label: z.string() })
      .optional(),
  }),
  // Processes that it had started were killed as it exited.
  z.object({ type: z.literal("left-running"), ...place }),
  z.object({
    type: z.literal("load"),
    ...place,
    values: z.record(z.string(), positive),
    traffic: z
      .object({
        requests: z.int(),
        unanswered: z.int(),
        /** Some of those, without their queries. */
        names: z.array(z.string()),
        /** As the page found it. */
        roundTripMs: z.number().optional(),
        /** Some that the top page did not catch, by their kinds and scripts. */
        errors: z.array(z.string()).optional(),
        fidelity: fidelitySchema.optional(),
      })
      .optional(),
  }),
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
