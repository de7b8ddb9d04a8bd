import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { z } from "zod";
import { BadInput } from "./errors.js";
import { faultOf } from "./schema.js";

export function readYaml<T>(path: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(parse(readFileSync(path, "utf8")));
  } catch (error) {
    throw new BadInput(`${path}: ${faultOf(error)}`);
  }
}
