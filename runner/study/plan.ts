// A plan: all that a study will measure, with no path and no block count. The records hold it.

import { z } from "zod";
import { networkSchema } from "./network.js";
import { noteSchema } from "./notes.js";

const names = z.array(z.string());

export const scorings = ["paired", "official"] as const;
export type Scoring = (typeof scorings)[number];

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
  /** In a bridge, the arm that this one repeats on the older engine. */
  twinOf: z.string().optional(),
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

const metricSchema = z.object({
  name: z.string(),
  /** For a table's heading, if its name will not do. */
  title: z.string().optional(),
  unit: z.string(),
  /** A cost times this is in that unit. Without it, the unit is a score: the cost's inverse. */
  scale: z.number().optional(),
  /** It is shown beside the others' effects, and has no rows of its own among them. */
  isAside: z.boolean().optional(),
});
export type Metric = z.infer<typeof metricSchema>;

/** Where a workload has no unit of its own. */
export const usualUnit = "ms an iteration";

export const metricsIn = (units: Record<string, string>): Metric[] =>
  Object.entries(units).map(([name, unit]) => ({ name, unit, scale: 1 }));

/** What --metrics adds. They are measured after the time, and leave that as it is. */
export const extras = ["start", "tail"] as const;
export type Extra = (typeof extras)[number];

/** A percentile needs ten calls beyond it. */
export const fewestCallsFor = (percentile: number): number =>
  Math.round(1000 / Math.min(percentile, 100 - percentile));

/** How many calls a tenant is given in one request, to find where two mitigations break even. */
export const requestLengths = [0, 1, 4, 16, 64, 256];
export const metricOfLength = (calls: number): string => `request-of-${calls}`;

/**
 * Whether the kernel cleared the branch predictors for a tenant's own process, or for every process.
 * One switch does that and sets STIBP, where the kernel offers both.
 */
const flushingSchema = z.enum(["on", "with-stibp", "off", "always"]);
export type Flushing = z.infer<typeof flushingSchema>;

/** What changes a cost, and is in no arm's flags. */
const settingsSchema = z
  .object({
    hasNoSandbox: z.boolean(),
    isRoot: z.boolean(),
    /** The hash is of a load's command, which anonymising may cut. An idle sibling has none. */
    sibling: z.object({ workload: z.string(), hash: z.string().optional() }),
    network: networkSchema,
    viewport: z.object({ width: z.int(), height: z.int() }),
    nodeEnv: z.string(),
    tenants: z.object({ count: z.int(), flushing: flushingSchema }),
    /** Tells apart the ways in which scripts were once timed under one protocol. */
    earlyTiming: z.int(),
  })
  .partial();

/** What the analysis needs to know of the engine and the workload. */
const traitsSchema = z
  .object({
    /** The engine is a program: titles leave it out, and the order of its flags may matter. */
    isProgram: z.boolean(),
    /** Its version says what code it has, so that two builds of one version share an edition. */
    isKnownByVersion: z.boolean(),
    /** The time that other engines add is given as a share of this one's baseline. */
    isYardstick: z.boolean(),
    /** reports/published has figures of this engine on this suite. */
    isPublished: z.boolean(),
    /** A script or a command, which only its tests' names and hashes tell from another. */
    isUsersOwn: z.boolean(),
  })
  .partial();

export const planSchema = z.object({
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
      /** Its subtests. */
      parts: z.record(z.string(), workSchema),
      /** The names of its scores. */
      figures: names,
      series: z.object({ name: z.string(), sites: z.int() }).optional(),
    }),
  ),
  /** Tests that were asked for and lack files. */
  missing: names.optional(),
  /** Given if its tests are only some of the suite's. */
  subset: z.object({ chosen: z.int(), all: z.int(), of: z.string() }).optional(),
  /** The script whose exports are its tests. */
  script: z.string().optional(),
  command: z
    .object({
      line: z.string(),
      /** The pattern's first group is the figure. */
      printed: z.object({ pattern: z.string(), meaning: z.enum(["time", "rate"]) }).optional(),
    })
    .optional(),
  recording: z
    .object({
      responses: z.int(),
      withoutBody: z.int(),
      /** The sites, besides its pages' own, from which it has a document. */
      otherSites: z.int(),
      /** Some of the URLs whose bodies it has only the start of. */
      cut: names.optional(),
    })
    .optional(),
  /** In turns, as whole processes, by the suite's driver, by its output, load by load, or step by step. */
  timing: z.enum(["lockstep", "whole", "official", "printed", "loads", "steps"]),
  /** The first is the time. */
  metrics: z.array(metricSchema).min(1),
  extras: z.array(z.enum(extras)).min(1).optional(),
  /** The way of timing, by its number in suites/protocol.yaml. */
  protocol: z.int(),
  settings: settingsSchema,
  traits: traitsSchema,
  notes: z.array(noteSchema),
  /** Each step is on top of all the other mitigations. */
  isAgainstAll: z.boolean().optional(),
  /** The mitigations or sets that are on in every arm. No arm's `on` lists them. */
  held: names.min(1).optional(),
  arms: z.array(armSchema),
  comparisons: z.array(comparisonSchema),
});
export type Plan = z.infer<typeof planSchema>;

/** The metrics that have effects of their own. */
export const listedMetricsOf = ({ metrics }: Plan): string[] =>
  metrics.filter(({ isAside }) => !isAside).map(({ name }) => name);

export const hasSeveralMetrics = (plan: Plan): boolean => listedMetricsOf(plan).length > 1;

export const isInBrowsers = ({ timing }: Pick<Plan, "timing">): boolean =>
  timing === "loads" || timing === "steps";

/** Only then does the control run at the same moments as the other arms. */
export const takesTurns = (plan: Pick<Plan, "timing" | "scoring">): boolean =>
  plan.scoring === "paired" && !isInBrowsers(plan);

/** The tests behind one score, or behind the whole suite's figure. */
export const testsOf = ({ tests }: Plan, score: string | null): Plan["tests"] =>
  tests.filter(({ figures }) => score === null || figures.includes(score));
