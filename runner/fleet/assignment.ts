// From a study here to one that a host can run. Its paths are places in the host's folder.

import { basename, join, relative } from "node:path";
import { pointerFor } from "../engines/d8/build.js";
import {
  ensureProgram,
  launcherSource,
  placeOfProgram,
  probeSource,
  tracerSource,
} from "../system/tools/c-programs.js";
import { storedAt } from "../engines/d8/store.js";
import { recipeFor } from "../engines/d8/tree.js";
import { engineNameOf, prepareJob } from "../run/prepare.js";
import type { Engine } from "../engines/engine.js";
import { engineFor, engines, launch, openEngine, parseEngine } from "../engines/index.js";
import type { Mitigation } from "../study/catalogue.js";
import { parseCommand, splitCommand } from "../workloads/command.js";
import { mixesOf, namesIn } from "../study/designs.js";
import { mitigationsOf } from "../study/own-mitigations.js";
import { pageListsIn } from "../study/pages-file.js";
import { findScript } from "../workloads/script.js";
import type { Study, StudyFields } from "../study/study-file.js";
import { studySchema } from "../study/study-schema.js";
import { filesIn, sourceOf } from "../workloads/suite-source.js";
import { manifestOf, selectSuite } from "../workloads/suite.js";
import { arrange } from "../prove/prove.js";
import { ownNode } from "../system/loader.js";
import { commandLine } from "../system/programs.js";
import { inProject } from "../system/paths.js";
import { type Bundle, addCached, addD8, addFolder, addProgram, addRunner } from "./bundle.js";

export type Order = { arch: string } & (
  | { task: "run"; name: string; parts: StudyFields[]; wereNamed: boolean; arguments: string[] }
  | { task: "examine"; engines: string[] }
);

/** What every host is sent, and the places that job.sh is told. */
export interface Kit {
  bundle: Bundle;
  runner: string;
  node: string;
}

export async function makeKit(): Promise<Kit> {
  const bundle: Bundle = new Map();
  // A host looks for them where this machine keeps its own.
  for (const source of [launcherSource, tracerSource, probeSource])
    addCached(bundle, placeOfProgram(source, "dynamic"), await ensureProgram(source, "static"));
  return { bundle, runner: addRunner(bundle), node: await addProgram(bundle, ownNode) };
}

/** Returns the place of a shell's binary. */
export async function addShell(bundle: Bundle, engine: Engine): Promise<string> {
  if (engine.name === "d8") return addD8(bundle, storedAt(engine.hash).folder);
  const [binary = ""] = (await engine.invoke([])).argv;
  return addProgram(bundle, binary);
}

/** Which arms a host has depends on which of these it can toggle. */
const lacks = [[], ["ssbd"], ["stibp"], ["ssbd", "stibp"]];

/** The blobs of every arm that any host could have, and any second build that one needs. */
async function addArmsOfD8(
  bundle: Bundle,
  engine: Engine,
  study: Study,
  asked: Mitigation[],
): Promise<void> {
  const { design = "alone", scoring = "paired" } = study;
  const flags = scoring === "paired" ? engine.singleThreadedFlags : [];
  for (const lacking of lacks) {
    const obstacleOfHost = ({ name }: Mitigation): string | undefined =>
      lacking.find((each) => each === name);
    const { arms } = await arrange(engine, asked, { flags, design, scoring, obstacleOfHost });
    for (const arm of [{ flags: [], launcher: [], binary: undefined }, ...arms]) {
      const blob = (await launch(engine, arm)).argv.find((word) =>
        word.startsWith("--spectre-blob="),
      );
      if (blob) addCached(bundle, blob.replace("--spectre-blob=", ""));
      if (!arm.binary || !("build" in arm.binary)) continue;
      await addShell(bundle, await engineFor(engine, arm));
      // A host knows nothing of a compiler that was chosen here.
      for (const recipe of (["patched", arm.binary.build] as const).map(recipeFor))
        addCached(bundle, pointerFor(recipe, ""), pointerFor(recipe));
    }
  }
}

async function addSource(bundle: Bundle, study: Study): Promise<string | undefined> {
  const { suite = "octane", source, blame } = study;
  const manifest = manifestOf(suite);
  if (manifest.program)
    addCached(
      bundle,
      await ensureProgram(inProject("suites", manifest.name, manifest.program), "static"),
    );
  // The others are part of the runner.
  if (source === undefined && !(manifest.source && "git" in manifest.source)) return undefined;
  const folder = await blame(["source"], () => sourceOf(manifest, source));
  return addFolder(
    bundle,
    "files",
    [...filesIn(folder), ...pageListsIn(folder)].map((path) => [relative(folder, path), path]),
  );
}

/** A program that is named by a path travels. One that is named alone is each host's own. */
async function addCommand(bundle: Bundle, line: string, folder: string): Promise<string> {
  const { name, args } = splitCommand(line);
  if (!name.includes("/")) return line;
  return commandLine([await addProgram(bundle, parseCommand(line, folder).program), ...args]);
}

/** A browser is each host's own, so its study is checked as far as can be without one. */
async function checkWithoutEngine(study: Study, engine: string): Promise<void> {
  const { suite = "octane", scoring = "paired", source, script, blame } = study;
  if (script === undefined && !manifestOf(suite).lister)
    await selectSuite(suite, scoring, { engine, source, blame });
}

/** Builds here whatever the part needs, and refuses bad input before any host is asked. */
export async function addPart(bundle: Bundle, study: Study): Promise<StudyFields> {
  const { script, command, blame, design = "alone" } = study;
  const fields: StudyFields = structuredClone(
    Object.fromEntries(Object.entries(study).filter(([key]) => key in studySchema.shape)),
  );
  const kind = await engineNameOf(study);
  const asked = await mitigationsOf(study, kind);
  await blame(["design"], () => mixesOf(asked, design));
  if (command !== undefined) {
    fields.command = await blame(["command"], () => addCommand(bundle, command, study.folder));
  } else if (script !== undefined) {
    const path = await blame(["script"], () => findScript(script));
    fields.script = join(addFolder(bundle, "files", [[basename(path), path]]), basename(path));
  } else {
    fields.source = await addSource(bundle, study);
  }
  if (engines[kind]?.isBrowser) {
    await checkWithoutEngine(study, kind);
    return fields;
  }

  const selection = study.engine ?? "d8";
  const engine =
    kind === "native"
      ? undefined
      : await blame(["engine"], () => openEngine(selection, namesIn(asked)));
  if (command === undefined) await prepareJob(study, { isDryRun: true, wereNamed: false });
  for (const side of Object.values(fields.define ?? {}).flatMap(({ on, off }) => [on, off])) {
    if (side.binary === undefined) continue;
    side.binary = await (engine
      ? addShell(bundle, await openEngine(`${kind}=${side.binary}`))
      : addProgram(bundle, side.binary));
  }
  if (!engine) return fields;
  if (kind === "d8") await addArmsOfD8(bundle, engine, study, asked);
  // The Node that runs spectax is sent in any case, and a host may have to put its own in its place.
  const isOwnNode =
    kind === "node" &&
    !parseEngine(selection).path &&
    engine.version.startsWith(`${process.versions.node} `);
  return { ...fields, engine: isOwnNode ? kind : `${kind}=${await addShell(bundle, engine)}` };
}
