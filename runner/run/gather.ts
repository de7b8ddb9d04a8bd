// Reads results folders, to report on them or to pack them.

import { join } from "node:path";
import { groups } from "d3-array";
import { analyseByMachine } from "../analyse/results.js";
import type { Selection } from "../analyse/selection.js";
import { anonymised } from "../records/anonymise.js";
import { shownEntry, shownSitting } from "../records/credentials.js";
import { foldersIn, readFiles, recordFilesIn } from "../records/folder.js";
import { type RecordFile, entriesOf } from "../records/format.js";
import { labelled } from "../records/labels.js";
import { machineKeyOf } from "../records/merge.js";
import { readRecordFile } from "../records/read.js";
import type { FleetHost } from "../records/roster.js";
import { type Choices, renderReport } from "../report/index.js";
import type { Rendered } from "../report/view.js";
import type { Plan } from "../study/plan.js";
import type { Limit } from "../study/study.js";
import { BadInput } from "../system/errors.js";
import { ownVersion } from "../system/version.js";
import { type Judgement, judge, requireLimitedMetrics } from "./limit.js";

export interface Gathering {
  anonymise?: boolean;
  /** From a hosts file, for their labels. */
  hosts?: FleetHost[];
}

interface Gathered {
  plans: Plan[];
  /** Each machine's records, which are read only when they are asked for. */
  machines(): Generator<RecordFile[]>;
  /** The hosts that have finished no block, once all are read. */
  missing(): string[];
}

export function gather(folders: string[], { anonymise, hosts }: Gathering): Gathered {
  const found = readFiles(recordFilesIn(...folders), "head");
  const bare =
    found.length === 0 ? folders[0] : folders.find((each) => recordFilesIn(each).length === 0);
  if (bare !== undefined)
    throw new BadInput(`${bare} is not a results folder: ${join(bare, "records")} has no records`);
  const all = folders.flatMap((folder) => foldersIn(folder));
  const heads = labelled(found, all, hosts).records;
  // An earlier release may have left credentials in them.
  const shown = ({ sitting, entries, path }: RecordFile): RecordFile => {
    const file = { sitting: shownSitting(sitting), entries: entries.map(shownEntry), path };
    return anonymise ? anonymised(file) : file;
  };
  const whole = (head: RecordFile): RecordFile => {
    const entries = readRecordFile(head.path ?? "")?.entries ?? [];
    head.entries = entriesOf("block-end", [{ entries }]).slice(0, 1);
    return shown({ ...head, entries });
  };
  return {
    plans: heads.map((head) => shown(head).sitting.plan),
    *machines() {
      for (const [, own] of groups(heads, machineKeyOf)) yield own.map(whole);
    },
    missing: () =>
      labelled(heads, all, hosts).missing.map((title, n) =>
        anonymise ? `expected host ${n + 1}` : title,
      ),
  };
}

export interface ReportChoices extends Gathering, Selection, Pick<Choices, "unit" | "published"> {
  maxOverhead?: Limit["overheads"];
}

export async function reportOn(
  folders: string[],
  format: string,
  choices: ReportChoices,
): Promise<Partial<Judgement> & { rendered: Rendered }> {
  const { unit, published, study, engine, suite, mitigation } = choices;
  const selection = { study, engine, suite, mitigation };
  const gathered = gather(folders, choices);
  const results = analyseByMachine(gathered.machines(), gathered.plans, selection);
  const limit = choices.maxOverhead && { overheads: choices.maxOverhead };
  for (const { plan } of results) requireLimitedMetrics(limit, plan);
  const missing = gathered.missing();
  const spectax = ownVersion();
  const rendered = await renderReport(format, results, { unit, published, missing, spectax });
  return { rendered, ...(limit && judge(limit, results)) };
}
