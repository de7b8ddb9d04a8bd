import { z } from "zod";
import type { Host } from "../records/format.js";
import { inProject } from "../support/paths.js";
import { readYaml } from "../support/yaml.js";

/** Numbers, and inclusive ranges of them. */
const numbers = z.array(z.union([z.int(), z.tuple([z.int(), z.int()])]));

const entrySchema = z.strictObject({
  year: z.int(),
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

const tableSchema = z.record(
  z.string(),
  z.strictObject({ maker: z.string(), cores: z.record(z.string(), entrySchema) }),
);
let table: z.infer<typeof tableSchema> | undefined;

export interface Generation {
  maker: string;
  /** Null, as is the year, if the table lacks it. */
  microarchitecture: string | null;
  year: number | null;
  /** Orders the generations of one year. */
  rank: number;
}

/** By its numbers, since a guest may be told a generic name. */
export function generationOf({ vendor, family, model, stepping }: Host["cpu"]): Generation {
  table ??= readYaml(inProject("reports", "microarchitectures.yaml"), tableSchema);
  const { maker = vendor ?? "unknown", cores = {} } = table[vendor ?? ""] ?? {};
  const entries = Object.entries(cores);
  const rank = entries.findIndex(
    ([, { models, steppings, ...entry }]) =>
      entry.family === family &&
      isAmong(model, models) &&
      (!steppings || isAmong(stepping, steppings)),
  );
  const [microarchitecture = null, entry] = entries[rank] ?? [];
  return { maker, microarchitecture, year: entry?.year ?? null, rank };
}
