import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { inProject } from "../support/paths.js";
import { readYaml } from "../support/yaml.js";
import { designs } from "./arms.js";

const studySchema = z.strictObject({
  version: z.literal(1),
  summary: z.string(),
  engine: z.string(),
  suite: z.string(),
  mitigations: z.array(z.string()).min(1),
  design: z.enum(designs).default("alone"),
  blocks: z.int().positive(),
});

export type Study = z.infer<typeof studySchema> & { name: string };

export function readStudies(): Record<string, Study> {
  return Object.fromEntries(
    readdirSync(inProject("flags", "studies")).map((file) => {
      const name = basename(file, ".yaml");
      return [name, { name, ...readYaml(inProject("flags", "studies", file), studySchema) }];
    }),
  );
}
