import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { BadInput, messageOf } from "./errors.js";

export function readYaml<T>(path: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(parse(readFileSync(path, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new BadInput(`${path}: ${cause}`);
  }
}
