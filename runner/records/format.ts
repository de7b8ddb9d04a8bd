// The records that link measuring to analysing. docs/records.md describes them.

import { z } from "zod";
import { hazardSchema, noteSchema } from "../study/notes.js";

/** docs/records.md says what each earlier one lacks. */
export const formatVersion = 3;

const names = z.array(z.string());
const text = z.string().nullable();

export const scorings = ["paired", "official"] as const;
export type Scoring = (typeof scorings)[number];

/** Whether the core's other hardware thread is idle or busy. */
export const coreStates = ["alone", "shared"] as const;
export type CoreState = (typeof coreStates)[number];

/** In iterations, or in time where the cost of one is not known beforehand. */
export const workSchema = z.union([
  z.object({ warmup: z.int(), total: z.int() }),
  z.object({ warmup: z.int(), window: z.int() }),
  z.object({ warmupMs: z.number(), windowMs: z.number() }),
]);
export type Work = z.infer<typeof workSchema>;

/** What decides the code of a d8 that spectax built. The last two are hashes. */
export const recipeSchema = z.object({
  v8: z.string(),
  patches: z.string(),
  gnArguments: z.string(),
});
export type RecordedRecipe = z.infer<typeof recipeSchema>;

export const buildSchema = z.object({ recipe: recipeSchema, toolchain: z.string() });
export type Build = z.infer<typeof buildSchema>;

const armSchema = z.object({
  name: z.string(),
  on: names,
  flags: names,
  launcher: names,
  /** The SHA-256 of the arm's binary, if that is not the engine's. */
  binaryHash: z.string().optional(),
  /** That binary's. */
  recipe: recipeSchema.optional(),
});
export type Arm = z.infer<typeof armSchema>;

const comparisonSchema = z.object({
  kind: z.enum(["step", "total", "interaction", "control"]),
  mitigation: z.string(),
  with: names,
  without: names,
  withArm: z.string(),
  withoutArm: z.string(),
  /** Each arm's weight, where the figure is more than the ratio of those two. */
  weights: z.record(z.string(), z.number()).optional(),
  /** The mitigations of one interaction, in a design that has several. */
  among: names.optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

const planSchema = z.object({
  study: z.string(),
  seed: z.int(),
  engine: z.object({
    name: z.string(),
    version: z.string(),
    hash: z.string(),
    ...buildSchema.partial().shape,
  }),
  suite: z.string(),
  scoring: z.enum(scorings),
  tests: z.array(
    z.object({
      name: z.string(),
      hash: z.string(),
      parts: z.record(z.string(), workSchema),
      figures: names,
      series: z.object({ name: z.string(), sites: z.int() }).optional(),
    }),
  ),
  /** Tests that were asked for and lack files. */
  missing: names.optional(),
  /** For showing each arm's own level: a multiple of its time, or else its score. */
  unit: z.object({ name: z.string(), perMs: z.number().optional() }).optional(),
  /** With their units, for a workload that gives more than its time. */
  metrics: z.record(z.string(), z.string()).optional(),
  /** The way of timing, by its number in suites/protocol.yaml. Without it, 1. */
  protocol: z.int().optional(),
  notes: z.array(z.union([z.string(), noteSchema])),
  arms: z.array(armSchema),
  comparisons: z.array(comparisonSchema),
});
export type Plan = z.infer<typeof planSchema>;

/** A maker's separate successions of cores. */
export const lines = ["server", "client", "efficiency"] as const;
export type Line = (typeof lines)[number];

export const givenSchema = z.object({
  label: z.string().optional(),
  microarchitecture: z.string().optional(),
  year: z.int().optional(),
  line: z.enum(lines).optional(),
});

const hostSchema = z.object({
  id: z.string(),
  name: z.string(),
  bootId: text,
  cpu: z.object({
    vendor: text,
    name: text,
    family: z.int().nullable(),
    model: z.int().nullable(),
    stepping: z.int().nullable(),
    microcode: text,
    count: z.int(),
    /** Of the core that was pinned, on a hybrid CPU. */
    kind: z.enum(["performance", "efficiency"]).optional(),
  }),
  kernel: z.string(),
  /** `uname -v`, which tells two builds of one release apart. */
  kernelBuild: z.string().optional(),
  commandLine: text,
  vulnerabilities: z.record(z.string(), text),
  governor: text,
  smt: text,
  hypervisor: text,
  node: z.string(),
  /** What a hosts file says of it. Only `pack` writes this. */
  given: givenSchema.optional(),
});
export type Host = z.infer<typeof hostSchema>;

const proofSchema = z.object({
  engine: z.string(),
  mitigation: z.string(),
  proof: z.enum(["verified", "unverified", "unavailable", "contradicted"]),
  evidence: z.string(),
  /** Machine code, where the proof looked at some. */
  excerpt: z.object({ on: names, off: names }).optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** A study stops when it meets any of these. None may depend on where an interval lies. */
const stoppingRuleSchema = z.object({
  blocks: z.int().optional(),
  /** Seconds, over all sittings on this host. */
  budget: z.number().optional(),
  /** Half the width of the widest interval, as a fraction. */
  precision: z.number().optional(),
  /** The state that the turns and the precision aim at. */
  core: z.enum(coreStates).optional(),
  /** Each boot starts the count again. */
  perBoot: z.boolean().optional(),
});
export type StoppingRule = z.infer<typeof stoppingRuleSchema>;

/** The first line of a file. A sitting is one run of the command, so one host in one boot. */
export const sittingSchema = z.object({
  type: z.literal("sitting"),
  version: z.literal([1, 2, formatVersion]),
  id: z.string(),
  started: z.string(),
  planHash: z.string(),
  plan: planSchema,
  host: hostSchema,
  pinnedCpu: z.int().nullable(),
  /** Where the arms also warmed up, while no other run had pinned it. */
  spareCpu: z.int().optional(),
  /** The SHA-256 of each arm's blob. */
  blobs: z.record(z.string(), text),
  /** The baseline's flags in force, defaults included. */
  engineFlags: names,
  proofs: z.array(proofSchema),
  /** What could spoil the measurement, as it began. */
  hazards: z.array(z.union([z.string(), hazardSchema])).optional(),
  stop: stoppingRuleSchema.optional(),
  /** The arguments that spectax was given. */
  arguments: names.optional(),
});
export type Sitting = z.infer<typeof sittingSchema>;

const positive = z.number().positive();
const place = { block: z.int(), test: z.string(), arm: z.string() };

export const entrySchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("turns"),
    ...place,
    part: z.string(),
    warmup: z.int(),
    iterations: z.array(z.int().positive()).min(1),
    ms: z.array(z.number().nonnegative()).min(1),
    /** The probe's readings in each turn, in instructions a cycle. */
    widths: z.array(z.array(z.number().nonnegative())).optional(),
  }),
  z.object({
    type: z.literal("stall"),
    ...place,
    cause: z.enum(["stopped", "descheduled"]),
    /** The turn's time off the CPU. */
    ms: z.number(),
    /** The test was run again, so this turn is in no figure. */
    isRepeated: z.boolean(),
  }),
  z.object({ type: z.literal("score"), ...place, figure: z.string(), score: positive }),
  z.object({ type: z.literal("load"), ...place, values: z.record(z.string(), positive) }),
  z.object({
    type: z.literal("failure"),
    ...place,
    kind: z.enum(["crash", "hang", "error", "bad-output"]),
    message: z.string(),
    command: z.string().optional(),
  }),
  z.object({
    type: z.literal("block-end"),
    block: z.int(),
    ended: z.string(),
    seconds: z.number().optional(),
  }),
]);
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export interface RecordFile {
  sitting: Sitting;
  entries: Entry[];
  /** Where it was read from. */
  path?: string;
}

export function entriesOf<Type extends Entry["type"]>(
  type: Type,
  files: Pick<RecordFile, "entries">[],
): EntryOf<Type>[] {
  return files.flatMap(({ entries }) =>
    entries.filter((entry): entry is EntryOf<Type> => entry.type === type),
  );
}
