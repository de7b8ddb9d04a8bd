// A study with all of its defaults filled in. This is what the later layers are given.

import { z } from "zod";
import { type CoreState, coreStates } from "../system/core-states.js";
import type { Limits } from "../system/fault.js";
import { hashOf } from "../system/hash.js";
import type { KeyPath } from "../system/user-yaml.js";
import type { Version } from "../system/version.js";
import type { Design } from "./designs.js";
import type { Plan, Scoring } from "./plan.js";
import { type StudyFields, idleSibling } from "./study-schema.js";

export const usualEngine = "d8";

/** A study stops when it meets any of these. None may depend on where an interval lies. */
export const stoppingRuleSchema = z.object({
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

/** Does `work`, and has any BadInput from it name the file and line of a value. */
export type Blame = <T>(path: KeyPath, work: () => T | Promise<T>) => Promise<T>;

export const blameNothing: Blame = async (_, work) => work();

export interface GivenPart {
  /** As the user gave them. Those of a file have absolute paths. */
  fields: StudyFields;
  /** Where its command runs. */
  folder: string;
  blame: Blame;
}

/** One engine on one workload. It has one plan, and one folder of records. */
export interface Part extends GivenPart {
  study: string;
  /** NAME or NAME=PATH. */
  engine: string;
  /** NAME or NAME:TEST,TEST, for a part that has no workload of the user's. */
  suite: string;
  design: Design;
  scoring: Scoring;
  seed: number;
  limits: Limits;
  stop: StoppingRule;
  settings: Plan["settings"];
}

export interface Limit {
  /** As fractions, by metric. */
  overheads: Record<string, number>;
  core?: CoreState;
}

export interface Study {
  name: string;
  summary?: string;
  parts: Part[];
  /** An option named the mitigations, so one that is unavailable is a failure. */
  wereNamed: boolean;
  limit?: Limit;
  /** What the command line was given, for repeating the study. */
  arguments?: string[];
  /** On a host, the spectax that sent it. */
  spectax?: Version;
}

function settingsOf({ sibling }: StudyFields): Part["settings"] {
  if (sibling === undefined) return {};
  if (sibling.toLowerCase() === idleSibling) return { sibling: { workload: idleSibling } };
  return { sibling: { workload: sibling, hash: hashOf(sibling).slice(0, 8) } };
}

function resolvePart(study: string, given: GivenPart): Part {
  const { fields } = given;
  const { budget, precision, core, "per-boot": perBoot } = fields;
  const blocks = fields.blocks ?? ((budget ?? precision) ? undefined : 10);
  return {
    ...given,
    study,
    engine: fields.engine ?? usualEngine,
    suite: fields.suite ?? "octane",
    design: fields.design ?? "alone",
    scoring: fields.scoring ?? "paired",
    seed: fields.seed ?? 1,
    limits: { patience: (fields.timeout ?? 300) * 1000 },
    stop: { blocks, budget, precision, core, perBoot },
    settings: settingsOf(fields),
  };
}

export function resolveStudy(name: string, parts: GivenPart[], wereNamed: boolean): Study {
  // No part has its own value of these.
  const { summary, "max-overhead": overheads, core } = parts[0]?.fields ?? {};
  return {
    name,
    summary,
    parts: parts.map((part) => resolvePart(name, part)),
    wereNamed,
    limit: overheads && { overheads, core },
  };
}
