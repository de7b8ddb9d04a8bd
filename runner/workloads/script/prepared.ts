// The copy of a script that is timed. It is a folder in the cache, named by its contents.

import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeOnce } from "../../system/files.js";
import { hashOf, hashOfBytes } from "../../system/hash.js";
import { inCache } from "../../system/paths.js";
import type { Source } from "./source.js";

export interface PreparedScript {
  /** The name of the user's file, and where it was. */
  name: string;
  path: string;
  /** Those of setup and teardown that it refers to itself. */
  ownHooks: string[];
  code: string;
  /** Defines `spectaxScript`. */
  settings: string;
  /** Only a bundle has one. */
  map?: string;
  standIns?: string;
}

/** A host is given this file's path as its script. */
export const labelName = "prepared.spectax";

export function readPrepared(folder: string): PreparedScript {
  const label = JSON.parse(readFileSync(join(folder, labelName), "utf8")) as PreparedScript;
  const ifThere = (name: string): string | undefined => [join(folder, name)].find(existsSync);
  return {
    ...label,
    code: join(folder, "code.js"),
    settings: join(folder, "settings.js"),
    map: ifThere("code.js.map"),
    standIns: ifThere("stand-ins.js"),
  };
}

export const filesOfPrepared = ({ code }: PreparedScript): [string, string][] =>
  readdirSync(dirname(code)).map((name) => [name, join(dirname(code), name)]);

export async function savePrepared(
  source: Source,
  made: { code?: string; map?: string; standIns?: string; ownHooks?: string[] },
): Promise<PreparedScript> {
  const { name, path, bytes } = source;
  const { ownHooks = [] } = made;
  const settings = { folder: dirname(path), ownHooks };
  const files = Object.entries({
    [labelName]: JSON.stringify({ name, path, ownHooks }),
    "settings.js": `globalThis.spectaxScript = ${JSON.stringify(settings)};\n`,
    "code.js": made.code ?? bytes,
    "code.js.map": made.map,
    "stand-ins.js": made.standIns,
  }).flatMap(([file, contents]) => (contents === undefined ? [] : [{ file, contents }]));
  const hash = hashOf(files.map(({ file, contents }) => [file, hashOfBytes(contents)]));
  const folder = await makeOnce(inCache("scripts", hash.slice(0, 16)), (draft) => {
    mkdirSync(draft);
    for (const { file, contents } of files) writeFileSync(join(draft, file), contents);
  });
  return readPrepared(folder);
}
