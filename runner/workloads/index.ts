import { type Manifest, manifestOf } from "../study/manifests.js";
import { ownPages, readPages } from "../study/pages-file.js";
import type { Part } from "../study/study.js";
import { BadInput } from "../system/errors.js";
import { noteSource } from "../system/privacy.js";
import { commandKind } from "./command.js";
import { programKind } from "./program.js";
import { scriptKind } from "./script/kind.js";
import { suiteKind } from "./suite.js";
import type { WorkloadKind } from "./workload.js";

export async function workloadKindOf({ fields, suite, blame }: Part): Promise<WorkloadKind> {
  const isCommand = fields.command !== undefined;
  const isSuite = !isCommand && fields.script === undefined;
  const manifest = isSuite ? await blame(["suite"], () => manifestOf(suite)) : undefined;
  if (fields.source !== undefined && !isSuite) throw new BadInput("only a suite has a source");
  if (fields.requests !== undefined && fields.script === undefined)
    throw new BadInput("only a script's fetch handler takes requests");
  if (fields.tenants !== undefined && fields.script === undefined)
    throw new BadInput("tenants are copies of a script: give one with --script");
  if (fields.network !== undefined && !manifest?.hasPages)
    throw new BadInput("only page loads have a network");
  if ((fields["time-figure"] ?? fields["rate-figure"]) !== undefined && !isCommand)
    throw new BadInput("only a command has a printed figure");
  if (fields.engine !== undefined && (isCommand || manifest?.program))
    throw new BadInput(`${manifest?.name ?? "a command"} runs in no engine`);
  for (const path of [fields.script, fields.source, fields.requests]) if (path) noteSource(path);
  if (manifest) return manifest.program ? programKind : suiteKind;
  return isCommand ? commandKind : scriptKind;
}

/** For a list. It is empty where only an engine can tell. */
export const describeTestsOf = ({ tests, hasPages }: Manifest): string =>
  hasPages
    ? `${Object.keys(readPages(ownPages).pages).join(", ")}; each as NAME-warm; all`
    : Object.keys(tests).join(", ");
