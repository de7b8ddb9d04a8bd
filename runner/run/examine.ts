// What this host has, and what would spoil a measurement on it.

import { z } from "zod";
import { findEngine, parseEngine } from "../engines/index.js";
import { obstacleTo } from "../prove/obstacles.js";
import { worded } from "../report/warnings.js";
import { mitigationsIn } from "../study/catalogue.js";
import { allowedCpus } from "../system/cpus.js";
import { Failure } from "../system/errors.js";
import { debugBuild, findHazards } from "../system/find-hazards.js";
import { describeHost } from "../system/host.js";
import { hostFactsSchema } from "../system/host-facts.js";

const text = z.string();

const examinedSchema = z.object({
  name: text,
  /** Null if it is not here. */
  version: text.nullable(),
  /** Why it cannot be used, if it is here. */
  problem: text.optional(),
  isDebugBuild: z.boolean(),
  mitigations: z.array(z.object({ name: text, obstacle: text.nullable() })),
});
export type Examined = z.infer<typeof examinedSchema>;

export const examinationSchema = z.object({
  host: hostFactsSchema,
  engines: z.array(examinedSchema),
  hazards: z.array(z.object({ name: text, finding: text, advice: text })),
});
export type Examination = z.infer<typeof examinationSchema>;

async function examine(selection: string, isAlone: boolean): Promise<Examined> {
  const { name } = parseEngine(selection);
  const absent = { name, version: null, isDebugBuild: false, mitigations: [] };
  let engine;
  try {
    engine = await findEngine(selection);
  } catch (error) {
    // One broken engine must not hide the others.
    if (!(error instanceof Failure) || (isAlone && selection !== name)) throw error;
    return { ...absent, problem: error.message };
  }
  if (!engine) return absent;
  const mitigations = [];
  for (const each of mitigationsIn(name)) {
    mitigations.push({ name: each.name, obstacle: (await obstacleTo(each, engine)) ?? null });
  }
  return { name, version: engine.version, isDebugBuild: engine.isDebugBuild === true, mitigations };
}

/** Builds and times nothing. */
export async function examineHost(selections: string[]): Promise<Examination> {
  // Before the browsers start, whose load would be taken for the machine's.
  const cpus = allowedCpus();
  const hazards = findHazards(cpus[0], cpus);
  const found = await Promise.all(selections.map((each) => examine(each, selections.length === 1)));
  if (found.some(({ isDebugBuild }) => isDebugBuild)) hazards.push(debugBuild);
  return { host: await describeHost(), engines: found, hazards: hazards.map(worded) };
}
