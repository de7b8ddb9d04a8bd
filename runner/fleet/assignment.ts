// From a study here to one that a host can run. Its paths are places in the host's folder.

import type { Engine } from "../engines/engine.js";
import { openBinary, openEngine, placeholderFor, traitsOfEngine } from "../engines/index.js";
import { arrangePart, prepareJob, sketchOf } from "../run/prepare.js";
import type { LocalArm } from "../study/arms.js";
import { type Mitigation, readCatalogue } from "../study/catalogue.js";
import type { Chosen } from "../study/own-mitigations.js";
import type { Part } from "../study/study.js";
import type { StudyFields } from "../study/study-schema.js";
import type { Bundle } from "../system/bundle.js";
import type { Version } from "../system/version.js";

export type Assignment = { arch: string } & (
  | {
      task: "run";
      name: string;
      parts: StudyFields[];
      wereNamed: boolean;
      arguments?: string[];
      spectax: Version;
    }
  | { task: "examine"; engines: string[] }
);

/** Which arms a host has depends on which of these it can toggle. */
export const hostControls = Object.values(readCatalogue()).flatMap(({ name, process }) =>
  process ? name : [],
);

async function armsOfAnyHost(part: Part, engine: Engine, chosen: Chosen): Promise<LocalArm[]> {
  const lacks: string[][] = [[]];
  for (const name of hostControls) lacks.push(...lacks.map((others) => [...others, name]));
  const arms = [];
  for (const lacking of lacks) {
    const obstacleOfHost = ({ name, provedAs = name }: Mitigation): string | undefined =>
      lacking.find((each) => each === provedAs);
    const setting = await arrangePart(part, chosen, engine, obstacleOfHost);
    // A host that lacks a held one runs nothing.
    if (!chosen.held.some(({ name }) => setting.obstacles.has(name))) arms.push(...setting.arms);
  }
  return arms;
}

/** Returns how a host names it. */
export async function addEngine(
  bundle: Bundle,
  engine: Engine,
  arms: LocalArm[] = [],
): Promise<string> {
  const place = await engine.bundle?.(bundle, arms);
  return place === undefined ? engine.name : `${engine.name}=${place}`;
}

/** Builds here whatever the part needs, and refuses bad input before any host is asked. */
export async function addPart(bundle: Bundle, part: Part): Promise<StudyFields> {
  const { kind, engineName, names, ...chosen } = await sketchOf(part);
  const { travels } = traitsOfEngine(engineName);
  const open = (): Promise<Engine> =>
    part.blame(["engine"], () =>
      travels ? openEngine(part.engine, names) : placeholderFor(part.engine),
    );
  const fields = { ...structuredClone(part.fields), ...(await kind.bundle(bundle, part, open)) };
  if (!travels) return fields;

  for (const side of Object.values(fields.define ?? {}).flatMap(({ on, off }) => [on, off])) {
    side.binary &&= await (await openBinary(engineName, side.binary)).bundle?.(bundle, []);
  }
  const engine = kind.isNative ? undefined : await open();
  // The user's program may be on the hosts alone.
  if (fields.command === undefined) await prepareJob(part, { isDryRun: true, isForHosts: true });
  if (!engine) return fields;
  const arms = await armsOfAnyHost(part, engine, chosen);
  return { ...fields, engine: await addEngine(bundle, engine, arms) };
}
