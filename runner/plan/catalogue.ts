import { z } from "zod";
import { lookUp } from "../support/names.js";
import { inProject } from "../support/paths.js";
import { readYaml } from "../support/yaml.js";

const switchSchema = z.strictObject({ on: z.array(z.string()), off: z.array(z.string()) });

const entrySchema = z.strictObject({
  summary: z.string(),
  engines: z.record(z.string(), switchSchema).optional(),
  process: switchSchema.optional(),
  proof: z.string().optional(),
});

export type Mitigation = z.infer<typeof entrySchema> & { name: string };

export function readCatalogue(): Record<string, Mitigation> {
  const entries = readYaml(
    inProject("flags", "mitigations.yaml"),
    z.record(z.string(), entrySchema),
  );
  return Object.fromEntries(
    Object.entries(entries).map(([name, entry]) => [name, { name, ...entry }]),
  );
}

/** In the order given, each once. */
export function selectMitigations(names: string[]): Mitigation[] {
  const catalogue = readCatalogue();
  return [...new Set(names.map((name) => lookUp("mitigation", name, catalogue)))];
}
