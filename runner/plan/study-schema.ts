// The study file. flags/study.schema.json is made from this, and describes its plain spelling.

import { z } from "zod";
import { scorings } from "../records/format.js";
import { BadInput, messageOf } from "../support/errors.js";
import { describeUnknown, resolveName } from "../support/names.js";
import {
  parseDuration,
  parsePercentage,
  parseSeconds,
  wholeNumberFrom,
} from "../support/quantities.js";
import { designs } from "./designs.js";
import { checkFlag } from "./switches.js";

const text = z.string({ error: "it should be one value, and not a list or mapping" });

/** A value that `parse` reads. `published` is what the JSON Schema says of it. */
function parsed<T>(parse: (text: string) => T, published: object = {}): z.ZodType<T> {
  const read = (value: string, context: z.RefinementCtx): T => {
    try {
      return parse(value);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
      return z.NEVER;
    }
  };
  return text.transform(read).meta({ ...published });
}

const oneOf = <Name extends string>(kind: string, names: readonly Name[]): z.ZodType<Name> =>
  parsed((given) => resolveName(kind, given, names), { enum: names });

const whole = (minimum: number): z.ZodType<number> =>
  parsed(wholeNumberFrom(minimum), { type: "integer", minimum });

const filled = text.trim().min(1, "it has no value");

function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? describeUnknown("key", issue.keys[0] ?? "", Object.keys(shape))
        : `it should be a mapping, of ${Object.keys(shape).join(", ")}`,
  });
}

/** Takes one value in place of a list. */
function listOf<T>(item: z.ZodType<T>, split = (one: string) => [one]): z.ZodType<T[]> {
  const list = z.array(item, { error: "it should be a list" });
  return z.preprocess((value) => (typeof value === "string" ? split(value) : value), list);
}

export function checkFigurePattern(pattern: string): string {
  // The empty alternative always matches, and so counts the groups.
  if (new RegExp(`(?:${new RegExp(pattern).source})|`).exec("")?.length === 2) return pattern;
  throw new BadInput(`/${pattern}/ needs exactly one group in parentheses, around the number`);
}

const sideSchema = mapping({
  flags: listOf(parsed(checkFlag)).default([]).describe("The engine's flags, one word each"),
  env: z
    .record(z.string().regex(/^\w+$/), text.meta({ type: ["string", "number", "boolean"] }), {
      error: "it should be a mapping of NAME: value",
    })
    .default({})
    .describe("Variables. The other side runs without those that it does not set"),
  binary: filled.optional().describe("A binary in place of the engine's"),
});
export type Side = z.infer<typeof sideSchema>;

const percentage = parsed(parsePercentage, { pattern: "%$" });

export const studySchema = mapping({
  version: z.literal("1", "this spectax reads version 1").meta({ type: "integer", const: 1 }),
  summary: text,
  engine: filled.describe("NAME or NAME=PATH"),
  suite: filled.describe("NAME or NAME:TEST,TEST"),
  source: filled.describe("The suite's folder, or a git URL with an optional #REVISION"),
  script: filled.describe("Your own JavaScript, in place of a suite"),
  command: filled.describe("A native program and its arguments, in place of a suite"),
  "time-figure": parsed(checkFigurePattern).describe("Finds a time that the command prints"),
  "rate-figure": parsed(checkFigurePattern).describe("Finds a rate that the command prints"),
  mitigations: listOf(filled, (line) => line.split(",")).describe("By default, those defined here"),
  define: z
    .record(
      z.string(),
      mapping({
        summary: text.default(""),
        on: sideSchema.prefault({}),
        off: sideSchema.prefault({}),
      }),
      { error: "it should be a mapping of names" },
    )
    .describe("Your own mitigations, by name"),
  design: oneOf("design", designs),
  scoring: oneOf("scoring", scorings),
  blocks: whole(1),
  budget: parsed(parseDuration).describe("Such as 10m"),
  precision: percentage.describe("Half the widest interval's width, such as 1%"),
  "max-overhead": percentage,
  seed: whole(0),
  timeout: parsed(parseSeconds, { type: ["string", "number"] }),
})
  .partial()
  .meta({ title: "A spectax study" });

export const studyJsonSchema = (): object => z.toJSONSchema(studySchema, { io: "input" });
