import { z } from "zod";
import type { Host } from "../records/format.js";
import { inProject } from "../support/paths.js";
import { readYaml } from "../support/yaml.js";

/** Numbers, and inclusive ranges of them. */
const numbers = z.array(z.union([z.int(), z.tuple([z.int(), z.int()])]));

const entrySchema = z.strictObject({
  family: z.int(),
  models: numbers,
  steppings: numbers.optional(),
});

function isAmong(number: number | null, list: z.infer<typeof numbers>): boolean {
  return list.some((each) =>
    Array.isArray(each)
      ? number !== null && each[0] <= number && number <= each[1]
      : each === number,
  );
}

/** By its numbers, since a guest may be told a generic name. Null if they are not in the table. */
export function microarchitectureOf({
  vendor,
  family,
  model,
  stepping,
}: Host["cpu"]): string | null {
  const path = inProject("reports", "microarchitectures.yaml");
  const table = readYaml(path, z.record(z.string(), z.record(z.string(), entrySchema)));
  const found = Object.entries(table[vendor ?? ""] ?? {}).find(
    ([, { models, steppings, ...entry }]) =>
      entry.family === family &&
      isAmong(model, models) &&
      (!steppings || isAmong(stepping, steppings)),
  );
  return found?.[0] ?? null;
}
