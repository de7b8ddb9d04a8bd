import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { analyse } from "../analyse/results.js";
import type { Selection } from "../analyse/selection.js";
import { renderReport } from "../report/index.js";
import type { Unit } from "../report/view.js";
import { say } from "../system/progress.js";
import { type Gathering, gather } from "../run/gather.js";

export interface ReportOptions extends Gathering, Selection {
  format: string;
  unit: Unit;
  published?: boolean;
  out?: string;
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export async function report(folders: string[], options: ReportOptions): Promise<void> {
  const { format, unit, published, out, study, engine, suite, mitigation } = options;
  const { records, missing } = await gather(folders, options);
  const results = analyse(records, { study, engine, suite, mitigation });
  const rendered = await renderReport(format, results, { unit, published, missing });
  if (typeof rendered === "string") {
    if (out === undefined) process.stdout.write(rendered);
    else write(out, rendered);
    return;
  }
  if (rendered.size === 0) say("There is no figure to draw.");
  for (const [name, text] of rendered) {
    const path = join(out ?? "figures", name);
    write(path, text);
    console.log(path);
  }
}
