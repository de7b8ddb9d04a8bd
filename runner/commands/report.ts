import { realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rendered } from "../report/view.js";
import { type ReportChoices, reportOn } from "../run/gather.js";
import { requireReplaceable } from "../run/outputs.js";
import { writeWhole } from "../system/files.js";
import { say } from "../system/task.js";
import { hostsIn } from "./options.js";

interface ReportOptions extends Omit<ReportChoices, "hosts"> {
  format: string;
  hosts?: string;
  out?: string;
}

/** A link is followed, and a device or a pipe cannot be replaced. */
function write(path: string, text: string, inputs: string[]): void {
  requireReplaceable(path, inputs);
  const there = statSync(path, { throwIfNoEntry: false });
  if (there && !there.isFile()) writeFileSync(path, text);
  else writeWhole(there ? realpathSync(path) : path, text);
}

function deliver(rendered: Rendered, { out, hosts }: ReportOptions): void {
  const inputs = hosts === undefined ? [] : [hosts];
  if (typeof rendered === "string") {
    if (out === undefined) process.stdout.write(rendered);
    else write(out, rendered, inputs);
    return;
  }
  if (rendered.size === 0) say("There is no chart to draw.");
  for (const [name, text] of rendered) {
    const path = join(out ?? "figures", name);
    write(path, text, inputs);
    console.log(path);
  }
}

export async function report(folders: string[], options: ReportOptions): Promise<void> {
  const choices = { ...options, hosts: await hostsIn(options.hosts) };
  const { rendered, verdict, shortfall } = await reportOn(folders, options.format, choices);
  deliver(rendered, options);
  // Standard output may be the report, for a program to read.
  if (verdict) console.error(verdict);
  if (shortfall) process.exitCode = shortfall.status;
}
