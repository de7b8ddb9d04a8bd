import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Expected, answersTo } from "../analyse/machines.js";
import { analyse } from "../analyse/results.js";
import { anonymised } from "../records/anonymise.js";
import { foldersIn, readAllRecords, writeRecords } from "../records/folder.js";
import type { RecordFile } from "../records/format.js";
import { merged } from "../records/merge.js";
import { hostsIn } from "../records/roster.js";
import { renderReport } from "../report/index.js";
import type { Unit } from "../report/view.js";
import { BadInput } from "../support/errors.js";
import { say } from "../support/progress.js";

export interface ReportOptions {
  format: string;
  unit: Unit;
  published?: boolean;
  anonymise?: boolean;
  hosts?: string;
  out?: string;
}

function recordsIn(folders: string[]): RecordFile[] {
  return folders.flatMap((folder) => {
    const files = readAllRecords(folder);
    if (files.length > 0) return files;
    throw new BadInput(
      `${folder} is not a results folder: ${join(folder, "records")} has no records`,
    );
  });
}

/** Keeps what a hosts file says of CPUs, and that some hosts are missing. */
function withoutNames(expected: Expected[], records: RecordFile[]): Expected[] {
  const titles = [...new Set(expected.map(({ title }) => title))];
  return expected.map((entry) => ({
    title: `expected host ${titles.indexOf(entry.title) + 1}`,
    names: records
      .map(({ sitting }) => sitting.host)
      .filter((host) => answersTo(host, entry))
      .map(({ id }) => id),
    microarchitecture: entry.microarchitecture,
    year: entry.year,
  }));
}

export async function report(folders: string[], options: ReportOptions): Promise<void> {
  const { format, unit, published, anonymise, hosts, out } = options;
  const records = recordsIn(folders);
  const sent = folders
    .flatMap((folder) => foldersIn(folder))
    .flatMap((folder) => hostsIn(folder, records));
  const named =
    hosts === undefined ? [] : (await import("../fleet/hosts-file.js")).readHosts(hosts);
  // A host that was sent the study is known by its id, whatever it calls itself.
  const known = named.map((host) => {
    return {
      ...host,
      names: [
        ...host.names,
        ...sent.filter(({ key }) => key === host.key).flatMap(({ names }) => names),
      ],
    };
  });
  const expected = [...sent.filter(({ key }) => !named.some((host) => host.key === key)), ...known];
  const rendered = await renderReport(
    format,
    analyse(anonymise ? records.map(anonymised) : records),
    {
      unit,
      published,
      expected: anonymise ? withoutNames(expected, records) : expected,
    },
  );

  if (typeof rendered === "string" && out === undefined) return void process.stdout.write(rendered);
  const files =
    typeof rendered === "string"
      ? [[out ?? "", rendered]]
      : [...rendered].map(([name, text]) => [join(out ?? "figures", name), text]);
  if (files.length === 0) say("There is no figure to draw.");
  for (const [path = "", text = ""] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    if (typeof rendered !== "string") console.log(path);
  }
}

/** Copies records into one folder, compressed, for sharing. */
export function pack(
  folders: string[],
  { anonymise, out }: { anonymise?: boolean; out: string },
): void {
  const records = merged(recordsIn(folders));
  for (const file of records) writeRecords(out, anonymise ? anonymised(file) : file);
  say(`Wrote ${records.length} sittings to ${join(out, "records")}`);
}
