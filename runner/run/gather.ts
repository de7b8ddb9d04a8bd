// Reads the records that `report` and `pack` are given.

import { join } from "node:path";
import { anonymised } from "../records/anonymise.js";
import { foldersIn, readAllRecords } from "../records/folder.js";
import { type Labelled, labelled } from "../records/labels.js";
import { BadInput } from "../system/errors.js";

export interface Gathering {
  anonymise?: boolean;
  /** A hosts file. */
  hosts?: string;
}

export async function gather(
  folders: string[],
  { anonymise, hosts }: Gathering,
): Promise<Labelled> {
  const found = folders.flatMap((folder) => {
    const files = readAllRecords(folder);
    if (files.length > 0) return files;
    throw new BadInput(
      `${folder} is not a results folder: ${join(folder, "records")} has no records`,
    );
  });
  const named =
    hosts === undefined ? [] : (await import("../fleet/hosts-file.js")).readHosts(hosts);
  const { records, missing } = labelled(
    found,
    folders.flatMap((folder) => foldersIn(folder)),
    named,
  );
  if (!anonymise) return { records, missing };
  return {
    records: records.map(anonymised),
    missing: missing.map((_, n) => `expected host ${n + 1}`),
  };
}
