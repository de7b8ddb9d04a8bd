// Parts for the schemas of files that users write, whose every value is read as text.

import { z } from "zod";
import { messageOf } from "../system/errors.js";
import { describeUnknown, resolveName } from "../system/names.js";
import { wholeNumberFrom } from "../system/quantities.js";

export const text = z.string({ error: "it should be one value, and not a list or mapping" });

/** A value that `parse` reads. `published` is what the JSON Schema says of it. */
export function parsed<T>(parse: (text: string) => T, published: object = {}): z.ZodType<T> {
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

export const oneOf = <Name extends string>(kind: string, names: readonly Name[]): z.ZodType<Name> =>
  parsed((given) => resolveName(kind, given, names), { enum: names });

export const whole = (minimum: number): z.ZodType<number> =>
  parsed(wholeNumberFrom(minimum), { type: "integer", minimum });

export const yesOrNo = parsed(
  (given) => ["true", "yes"].includes(resolveName("value", given, ["true", "false", "yes", "no"])),
  { type: "boolean" },
);

export const filled = text.trim().min(1, "it has no value");

export function mapping<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? describeUnknown("key", issue.keys[0] ?? "", Object.keys(shape))
        : `it should be a mapping, of ${Object.keys(shape).join(", ")}`,
  });
}

const isEmpty = (value: unknown): boolean => [null, "", "~", "null"].includes(value as string);

/** A key with nothing after it is an empty mapping. */
export const orEmpty = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => (isEmpty(value) ? {} : value), schema);

/** Takes one value in place of a list. */
export function listOf<T>(item: z.ZodType<T>, split = (one: string) => [one]): z.ZodType<T[]> {
  const list = z.array(item, { error: "it should be a list" });
  const itemsOf = (value: unknown): unknown =>
    isEmpty(value) ? [] : typeof value === "string" ? split(value) : value;
  return z.preprocess(itemsOf, list);
}
