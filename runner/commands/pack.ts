import { join } from "node:path";
import { writeRecords } from "../records/folder.js";
import { merged } from "../records/merge.js";
import { say } from "../system/progress.js";
import { countOf } from "../system/text.js";
import { type Gathering, gather } from "../run/gather.js";

export interface PackOptions extends Gathering {
  out: string;
}

export async function pack(folders: string[], options: PackOptions): Promise<void> {
  const records = merged((await gather(folders, options)).records);
  for (const file of records) writeRecords(options.out, file);
  say(`Wrote ${countOf(records.length, "sitting")} to ${join(options.out, "records")}`);
}
