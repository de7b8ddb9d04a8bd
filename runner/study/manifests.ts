import { existsSync, readdirSync } from "node:fs";
import { z } from "zod";
import { lookUp, splitOnce } from "../system/names.js";
import { inProject } from "../system/paths.js";
import { readYaml } from "../system/yaml.js";
import { scorings, workSchema } from "./plan.js";

export const listedTestSchema = z.strictObject({
  files: z.array(z.string()).default([]),
  subtests: z.record(z.string(), workSchema),
  latency: z.string().optional(),
});
export type ListedTest = z.infer<typeof listedTestSchema> & { name: string };

const manifestSchema = z.strictObject({
  summary: z.string(),
  /** Without one, the suite is all in its own folder. */
  source: z
    .union([
      z.strictObject({ package: z.string(), folder: z.string() }),
      z.strictObject({ git: z.string(), commit: z.string() }),
    ])
    .optional(),
  /** The engines that can run it, if not all can. */
  engines: z.array(z.string()).optional(),
  /** A C file, whose program takes the place of an engine. It is given the scoring and the tests. */
  program: z.string().optional(),
  /** It times the kernel, so its comparisons of boots stand beside the engines' trends. */
  timesKernel: z.boolean().optional(),
  /** It is a folder of pages to load, for which a source may stand in. */
  hasPages: z.boolean().optional(),
  /** It is Speedometer, or has a runner like it. */
  hasSteps: z.boolean().optional(),
  common: z.array(z.string()).default([]),
  /** A guess for --dry-run, for each scoring that the suite offers. */
  secondsPerTest: z.partialRecord(z.enum(scorings), z.number()),
  pairedNote: z.string().optional(),
  /** In one iteration, for a suite that is reported by the operation. */
  operations: z.int().optional(),
  tests: z.record(z.string(), listedTestSchema).default({}),
  /** A script that reports the tests. The drivers then take names, and load the files themselves. */
  lister: z.string().optional(),
  /** Scripts that come before the lister and each driver. */
  loaders: z.array(z.string()).default([]),
});

export type Manifest = z.infer<typeof manifestSchema> & { name: string };

export function readManifests(): Record<string, Manifest> {
  const pathOf = (name: string): string => inProject("suites", name, "suite.yaml");
  return Object.fromEntries(
    readdirSync(inProject("suites"))
      .filter((name) => existsSync(pathOf(name)))
      .map((name) => [name, { name, ...readYaml(pathOf(name), manifestSchema) }]),
  );
}

export const manifestOf = (selection: string): Manifest =>
  lookUp("suite", splitOnce(selection, ":")[0], readManifests());
