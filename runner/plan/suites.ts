import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { z } from "zod";
import { BadInput } from "../support/errors.js";
import { lookUp, resolveName, splitOnce } from "../support/names.js";
import { inProject } from "../support/paths.js";
import { readYaml } from "../support/yaml.js";
import type { Scoring, Work } from "../records/format.js";

const manifestSchema = z.strictObject({
  summary: z.string(),
  source: z.strictObject({ package: z.string(), folder: z.string() }),
  common: z.array(z.string()),
  pairedNote: z.string().optional(),
  tests: z.record(
    z.string(),
    z.strictObject({
      files: z.array(z.string()),
      parts: z.record(z.string(), z.strictObject({ warmup: z.int(), window: z.int() })),
      latency: z.string().optional(),
    }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema> & { name: string };

export interface Test {
  name: string;
  /** What one process loads, in order. */
  files: string[];
  /** Timed one after another in the same processes. The test's figure weighs them equally. */
  parts: Record<string, Work>;
  /** The names of the figures that it gives. */
  figures: string[];
}

/** What a study runs. */
export interface Workload {
  suite: string;
  /** How it is timed: in turns, by the suite's driver, or as a whole process. */
  method: "lockstep" | "official" | "whole";
  tests: Test[];
  notes: string[];
}

export const harness = inProject("suites", "harness.js");

export function readManifests(): Record<string, Manifest> {
  const pathOf = (name: string): string => inProject("suites", name, "suite.yaml");
  return Object.fromEntries(
    readdirSync(inProject("suites"))
      .filter((name) => existsSync(pathOf(name)))
      .map((name) => [name, { name, ...readYaml(pathOf(name), manifestSchema) }]),
  );
}

/** `selection` is NAME or NAME:TEST,TEST. The tests keep the suite's own order. */
export function selectSuite(selection: string, scoring: Scoring): Workload {
  const [name, list] = splitOnce(selection, ":");
  const manifest = lookUp("suite", name, readManifests());
  const all = Object.keys(manifest.tests);
  if (list?.trim() === "") throw new BadInput(`"${selection}" names no test after its colon`);
  const chosen = new Set(list?.split(",").map((test) => resolveName("test", test, all)) ?? all);

  const { source, common, pairedNote } = manifest;
  const packageFile = createRequire(import.meta.url).resolve(`${source.package}/package.json`);
  const inSource = (file: string): string => join(dirname(packageFile), source.folder, file);
  const driver = inProject("suites", manifest.name, `${scoring}.js`);
  const isPaired = scoring === "paired";
  const entries = Object.entries(manifest.tests).filter(([test]) => chosen.has(test));
  const dropsLatency = isPaired && entries.some(([, { latency }]) => latency);
  return {
    suite: manifest.name,
    method: isPaired ? "lockstep" : "official",
    tests: entries.map(([test, { files, parts, latency }]) => ({
      name: test,
      files: [harness, ...[...common, ...files].map(inSource), driver],
      parts: isPaired ? parts : {},
      figures: latency && !isPaired ? [test, latency] : [test],
    })),
    notes: [
      ...(dropsLatency && pairedNote ? [pairedNote] : []),
      ...(chosen.size < all.length ? [`This is ${chosen.size} of ${all.length} tests.`] : []),
    ],
  };
}
