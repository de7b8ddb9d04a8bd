// The records that link measuring to analysing. README.md here describes them.

import { z } from "zod";
import { type Entry, sensitivitySchema } from "../measure/entries.js";
import { proofSchema } from "../prove/proof.js";
import { planSchema } from "../study/plan.js";
import { stoppingRuleSchema } from "../study/study.js";
import { hazardSchema } from "../system/hazard.js";
import { hostFactsSchema } from "../system/host-facts.js";
import { versionSchema } from "../system/version.js";

export {
  type Entry,
  type EntryOf,
  type Sensitivity,
  entriesOf,
  leastWaiting,
} from "../measure/entries.js";
export type { Proof } from "../prove/proof.js";

/** upgrade.ts brings the earlier ones to this. */
export const formatVersion = 7;

const names = z.array(z.string());
const text = z.string().nullable();

/** A maker's separate successions of cores. */
export const lines = ["server", "client", "efficiency"] as const;
export type Line = (typeof lines)[number];

export const givenSchema = z.object({
  label: z.string().optional(),
  microarchitecture: z.string().optional(),
  year: z.int().optional(),
  line: z.enum(lines).optional(),
});

const hostSchema = hostFactsSchema.extend({
  /** What a hosts file says of it. Only `pack` writes this. */
  given: givenSchema.optional(),
});
export type Host = z.infer<typeof hostSchema>;

/** The first line of a file. A sitting is one run of the command, so one host in one boot. */
export const sittingSchema = z.object({
  type: z.literal("sitting"),
  version: z.literal(formatVersion),
  id: z.string(),
  started: z.string(),
  planHash: z.string(),
  plan: planSchema,
  host: hostSchema,
  pinnedCpu: z.int().nullable(),
  /** Where the arms also warmed up, while no other run had pinned it. */
  spareCpu: z.int().optional(),
  /** Names the loop that the core's probe timed. */
  probeLoop: z.string(),
  /** The SHA-256 of each arm's blob. */
  blobs: z.record(z.string(), text),
  /** The baseline's flags in force, defaults included. */
  engineFlags: names,
  proofs: z.array(proofSchema),
  /** For a script or a command. */
  sensitivity: z.array(sensitivitySchema).optional(),
  /** What could spoil the measurement, as it began. */
  hazards: z.array(hazardSchema),
  stop: stoppingRuleSchema.optional(),
  /** The arguments that spectax was given. */
  arguments: names.optional(),
  /** The one that measured it. */
  spectax: versionSchema.optional(),
});
export type Sitting = z.infer<typeof sittingSchema>;

export interface RecordFile {
  sitting: Sitting;
  entries: Entry[];
  /** Where it was read from. */
  path?: string;
}
