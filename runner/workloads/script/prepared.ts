// The copy of a script that is timed. It is a folder in the cache, named by its contents.

import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { harness } from "../../engines/worker.js";
import type { Note } from "../../study/notes.js";
import { makeOnce } from "../../system/files.js";
import { hashOf, hashOfBytes } from "../../system/hash.js";
import { inCache, inProject } from "../../system/paths.js";
import type { GivenRequest } from "./requests.js";
import type { Source } from "./source.js";
import { filePrefix } from "./stand-ins/groups.js";

/** What a host cannot find out for itself. */
interface Label {
  /** The name of the user's file, and where it was. */
  name: string;
  path: string;
  /** Those of setup and teardown that it refers to itself. */
  ownHooks: string[];
  nodeEnv: string;
  /** On how it was bundled. */
  notes: Note[];
}

export interface PreparedScript extends Label {
  code: string;
  /** Defines `spectaxScript`. */
  settings: string;
  /** Only a bundle has one. */
  map?: string;
  /** It loads the files beside it that the script turns out to need. */
  standIns?: string;
  requests?: string;
}

/** A host is given this file's path as its script. */
export const labelName = "prepared.spectax";

export function readPrepared(folder: string): PreparedScript {
  const label = JSON.parse(readFileSync(join(folder, labelName), "utf8")) as Label;
  const ifThere = (name: string): string | undefined => [join(folder, name)].find(existsSync);
  return {
    ...label,
    code: join(folder, "code.js"),
    settings: join(folder, "settings.js"),
    map: ifThere("code.js.map"),
    standIns: ifThere(`${filePrefix}.js`),
    requests: ifThere("requests.js"),
  };
}

export const isStandIn = ({ code }: PreparedScript, file: string): boolean =>
  file.startsWith(join(dirname(code), filePrefix));

const beforeRequests = "spectaxScript.requests = ";

export const requestsOf = ({ requests }: PreparedScript): GivenRequest[] =>
  requests
    ? (JSON.parse(readFileSync(requests, "utf8").slice(beforeRequests.length)) as GivenRequest[])
    : [];

export const filesOfPrepared = ({ code }: PreparedScript): [string, string][] =>
  readdirSync(dirname(code)).map((name) => [name, join(dirname(code), name)]);

export interface Made extends Partial<Pick<Label, "ownHooks" | "notes">> {
  nodeEnv: string;
  code?: string;
  map?: string;
  /** Their code, by the names of its files. */
  standIns?: Record<string, string>;
  requests?: GivenRequest[];
}

async function saveFolder(given: Record<string, string | Uint8Array | undefined>): Promise<string> {
  const files = Object.entries(given).flatMap(([file, contents]) =>
    contents === undefined ? [] : { file, contents },
  );
  const hash = hashOf(files.map(({ file, contents }) => [file, hashOfBytes(contents)]));
  return makeOnce(inCache("scripts", hash.slice(0, 16)), (draft) => {
    // A copy holds the user's code, any secret that it imports, and the cookies of its requests.
    mkdirSync(draft, { mode: 0o700 });
    for (const { file, contents } of files)
      writeFileSync(join(draft, file), contents, { mode: 0o600 });
  });
}

/** A file that tells a process which of a benchmark library's tasks it times. */
export async function saveTask(name: string): Promise<string> {
  const code = `spectaxScript.taskName = ${JSON.stringify(name)};\n`;
  return join(await saveFolder({ "task.js": code }), "task.js");
}

export async function savePrepared(source: Source, made: Made): Promise<PreparedScript> {
  const { name, path, bytes } = source;
  const { nodeEnv, ownHooks = [], notes = [] } = made;
  const settings = { folder: dirname(path), path, ownHooks };
  const folder = await saveFolder({
    [labelName]: JSON.stringify({ name, path, ownHooks, nodeEnv, notes } satisfies Label),
    "settings.js": `globalThis.spectaxScript = ${JSON.stringify(settings)};\n`,
    "code.js": made.code ?? bytes,
    "code.js.map": made.map,
    "requests.js": made.requests && beforeRequests + JSON.stringify(made.requests),
    ...made.standIns,
  });
  return readPrepared(folder);
}

const drivers = (...names: string[]): string[] =>
  names.map((name) => inProject("suites", "script", `${name}.js`));

/** The files that an engine loads for a script, in their order. `task` is from saveTask(). */
export function filesAround(
  script: PreparedScript,
  driver: "inspect" | "paired",
  task?: string,
): string[] {
  return [
    harness,
    script.settings,
    ...[script.requests, task].filter((file) => file !== undefined),
    ...drivers("timers", "finish", "handler", "benchmarks", "digest"),
    ...drivers(driver === "paired" ? "no-input" : "watch"),
    ...(script.standIns ? [script.standIns] : []),
    script.code,
    ...drivers(driver),
  ];
}

/** What comes before a script that is timed whole. A classic one has the engine to itself. */
export function filesBeforeWhole(script: PreparedScript, needsTimers: boolean): string[] {
  const { settings, map, standIns } = script;
  if (!standIns && !map && !needsTimers) return [];
  return [settings, ...drivers("timers"), ...(standIns ? [standIns] : [])];
}
