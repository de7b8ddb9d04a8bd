import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { analyse } from "../analyse/results.js";
import { readAllRecords } from "../records/folder.js";
import { renderReport } from "../report/index.js";
import { BadInput } from "../support/errors.js";

export async function report(
  folders: string[],
  { format, out }: { format: string; out?: string },
): Promise<void> {
  const records = folders.flatMap((folder) => {
    const files = readAllRecords(folder);
    if (files.length > 0) return files;
    throw new BadInput(
      `${folder} is not a results folder: ${join(folder, "records")} has no records`,
    );
  });
  const rendered = await renderReport(format, analyse(records));
  if (out === undefined) {
    process.stdout.write(rendered);
  } else {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, rendered);
  }
}
