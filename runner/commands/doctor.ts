import { engines, findEngine, parseEngine } from "../engines/index.js";
import { allowedCpus } from "../system/cpus.js";
import { debugBuild, findHazards, hazardNames } from "../system/hazards.js";
import { describeHost } from "../system/host.js";
import { mitigationsIn } from "../study/catalogue.js";
import { obstacleTo } from "../prove/obstacles.js";
import type { Host } from "../records/format.js";
import { labelOf } from "../report/phrases.js";
import { type WordedHazard, lineOf, worded } from "../report/warnings.js";
import { Failure } from "../system/errors.js";
import { alignColumns } from "../system/text.js";

interface Examined {
  name: string;
  /** Null if it is not here. */
  version: string | null;
  /** Why it cannot be used, if it is here. */
  problem?: string;
  isDebugBuild: boolean;
  mitigations: { name: string; obstacle: string | null }[];
}

export interface Examination {
  host: Host;
  engines: Examined[];
  hazards: WordedHazard[];
}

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

function describeEngine({ name, version, problem, mitigations }: Examined): string {
  if (problem) return `${name} cannot be used: ${problem}`;
  if (version === null && name === "d8") return "d8 is not built. `spectax build` builds it.";
  if (version === null) return `${name} is not on PATH. A study that needs it installs it.`;
  const rows = mitigations.map((each) => [
    "",
    each.name,
    each.obstacle ? `no: ${each.obstacle}` : "yes",
  ]);
  return `What ${name} ${version} can toggle here\n${alignColumns(rows)}`;
}

function describeHazards(hazards: WordedHazard[]): string {
  const clear = [...hazardNames, debugBuild.name].filter(
    (name) => !hazards.some((h) => h.name === name),
  );
  const lines = [...hazards.map(lineOf), `Not found: ${clear.join(", ")}`];
  return ["What would spoil a measurement", ...lines].join("\n- ");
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

export async function doctor(options: { engine?: string; json?: boolean }): Promise<void> {
  const examination = await examineHost(options.engine ? [options.engine] : Object.keys(engines));
  if (options.json) return console.log(JSON.stringify(examination, null, 2));
  const { host, engines: found, hazards } = examination;
  console.log([labelOf(host), ...found.map(describeEngine), describeHazards(hazards)].join("\n\n"));
}
