// What a plan has to say beside its figures. Nothing depends on a note, and only runner/report/
// puts it into words.

import { z } from "zod";

const names = z.array(z.string());

/** Why a bundle's result was not compared with that of the user's own file. */
const uncheckedCauses = [
  "other-engine",
  "not-for-node",
  "not-exported",
  "no-result",
  "varies",
  "benchmark-library",
] as const;
export type UncheckedCause = (typeof uncheckedCauses)[number];

export const noteSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.enum([
      "own-v8",
      "paired",
      "parallel-loads",
      "no-inlining",
      "timed-by-calls",
      "timed-with-engine",
      "lowered-syntax",
    ]),
  }),
  z.object({ kind: z.enum(["mitigation", "all-processes"]), name: z.string() }),
  z.object({ kind: z.literal("partial"), files: names }),
  z.object({
    kind: z.enum(["untimed", "skipped-hooks", "stand-ins", "read-files", "read-variables"]),
    names,
  }),
  z.object({ kind: z.literal("unchecked-bundle"), cause: z.enum(uncheckedCauses) }),
  /** How many requests had each status, when the handler was tried. */
  z.object({
    kind: z.literal("handler"),
    hasRequests: z.boolean(),
    answers: z.array(z.object({ status: z.int(), count: z.int() })),
  }),
  z.object({ kind: z.literal("library-tasks"), library: z.string(), mayLackSome: z.boolean() }),
  /** Of the time of each test that uses stand-ins. Null where it is not known. */
  z.object({ kind: z.literal("stand-in-shares"), shares: z.array(z.number().nullable()) }),
  /** A browser saved the page with these frames beside it. */
  z.object({ kind: z.literal("saved-frames"), count: z.int() }),
  z.object({ kind: z.literal("no-total"), conflict: z.string() }),
  z.object({ kind: z.literal("sentence"), text: z.string() }),
]);
export type Note = z.infer<typeof noteSchema>;
