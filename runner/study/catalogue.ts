import { z } from "zod";
import { lookUp } from "../system/names.js";
import { inProject } from "../system/paths.js";
import { readYaml } from "../system/yaml.js";
import { scorings } from "./plan.js";

const words = z.array(z.string());
const switchSchema = z.strictObject({ on: words.default([]), off: words.default([]) });

/** Stands in for the study's engine in some arms. */
const binarySchema = z.union([
  z.strictObject({ build: z.string() }),
  z.strictObject({ path: z.string() }),
]);
export type Binary = z.infer<typeof binarySchema>;

const engineSwitchSchema = switchSchema.extend({
  binaries: z.strictObject({ on: binarySchema, off: binarySchema }).partial().optional(),
  variable: z.string().optional(),
  unavailable: z.string().optional(),
  alwaysStated: z.boolean().optional(),
  needsTenants: z.boolean().optional(),
  proof: z.string().optional(),
});
export type EngineSwitch = z.infer<typeof engineSwitchSchema>;

const entrySchema = z.strictObject({
  summary: z.string(),
  engines: z.record(z.string(), engineSwitchSchema).optional(),
  process: switchSchema.optional(),
  proof: z.string().optional(),
  implies: words.optional(),
  detachedFrom: z.string().optional(),
  insteadOf: z.string().optional(),
  needs: z.strictObject({ scoring: z.enum(scorings), because: z.string() }).optional(),
  needsOwnCage: z.boolean().optional(),
  isUnranked: z.boolean().optional(),
  note: z.string().optional(),
});

const setSchema = entrySchema.pick({ summary: true, engines: true }).extend({ holds: words });

/** A set is a mitigation that has `members`, and may add flags of its own to theirs. */
export type Mitigation = z.infer<typeof entrySchema> & {
  name: string;
  members?: Mitigation[];
  /** For a study's own: the catalogue's mitigation whose proof it takes. */
  provedAs?: string;
};

let catalogue: Record<string, Mitigation> | undefined;

export function readCatalogue(): Record<string, Mitigation> {
  if (catalogue) return catalogue;
  const path = inProject("flags", "mitigations.yaml");
  const entries = Object.entries(readYaml(path, z.record(z.string(), entrySchema)));
  return (catalogue = Object.fromEntries(
    entries.map(([name, entry]) => [name, { name, ...entry }]),
  ));
}

let sets: Record<string, Mitigation> | undefined;

export function readSets(): Record<string, Mitigation> {
  if (sets) return sets;
  const entries = readYaml(inProject("flags", "sets.yaml"), z.record(z.string(), setSchema));
  return (sets = Object.fromEntries(
    Object.entries(entries).map(([name, { holds, ...set }]) => {
      const members = holds.map((member) => lookUp("mitigation", member, readCatalogue()));
      return [name, { name, ...set, members }];
    }),
  ));
}

export const readAll = (): Record<string, Mitigation> => ({ ...readCatalogue(), ...readSets() });

/** Mitigations or sets, in the order given, each once. */
export function selectMitigations(names: string[], all = readAll()): Mitigation[] {
  return [...new Set(names.map((name) => lookUp("mitigation", name, all)))];
}

/** The single mitigations among these, with those of any set, each once. */
export function membersOf(mitigations: Mitigation[]): Mitigation[] {
  const members = mitigations.flatMap((each) => each.members ?? each);
  return [...new Map(members.map((member) => [member.name, member])).values()];
}

/** The single mitigations that an engine has with any workload, on some host and in some version. */
export const mitigationsIn = (engine: string): Mitigation[] =>
  Object.values(readCatalogue()).filter(
    ({ engines, process }) => process ?? (engines?.[engine] && !engines[engine].needsTenants),
  );

/** Whether it is the launcher's option that turns off one of the kernel's speculation controls. */
export const isControlOff = (option: string): boolean =>
  Object.values(readCatalogue()).some(
    ({ process, proof }) => proof && process?.off.includes(option),
  );
