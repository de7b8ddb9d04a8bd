import { chmodSync, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Build, buildSchema } from "../../study/plan.js";
import { makeOnce, readIfPossible, writeWhole } from "../../system/files.js";
import { hashOfFile } from "../../system/hash.js";
import { inCache } from "../../system/paths.js";

/** What a d8 may need beside it. */
const companions = ["mksnapshot", "snapshot_blob.bin", "icudtl.dat"];

/** A folder of the store. Its name is the SHA-256 of its d8, and its programs never change. */
export interface StoredD8 {
  folder: string;
  hash: string;
}

export function storedAt(hash: string): StoredD8 {
  return { folder: inCache("engines", hash), hash };
}

/** Copies a d8 out of its build folder, where a rebuild could replace it during a study. */
export async function storeD8(d8: string): Promise<StoredD8> {
  const stored = storedAt(hashOfFile(d8));
  await makeOnce(stored.folder, (draft) => {
    mkdirSync(draft);
    const beside = companions.map((name) => join(dirname(d8), name)).filter(existsSync);
    for (const path of [d8, ...beside]) {
      const copy = join(draft, path === d8 ? "d8" : basename(path));
      copyFileSync(path, copy);
      chmodSync(copy, 0o555);
    }
  });
  return stored;
}

export const buildFileIn = (folder: string): string => join(folder, "build.json");

export function noteBuild({ folder }: StoredD8, build: Build): void {
  writeWhole(buildFileIn(folder), `${JSON.stringify(build)}\n`);
}

/** Undefined for a d8 that spectax did not build. */
export function buildOf({ folder }: StoredD8): Build | undefined {
  const text = readIfPossible(buildFileIn(folder));
  return text === null ? undefined : buildSchema.parse(JSON.parse(text));
}
