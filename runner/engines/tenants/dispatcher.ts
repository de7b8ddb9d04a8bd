// Puts dispatcher.c between the launcher and an engine, which then runs copies of a script.

import { z } from "zod";
import type { Flushing } from "../../study/plan.js";
import { fieldOf, readIfPossible } from "../../system/files.js";
import { inProject } from "../../system/paths.js";
import { ensureProgram } from "../../system/tools/c-programs.js";

export const dispatcherSource = inProject("runner", "engines", "tenants", "dispatcher.c");

/** The launcher's option in an arm that has site-isolation. */
export const processEach = "--env=SPECTAX_PROCESS_EACH=true";

/** The answer to a `setUp`, which starts a tenant. */
export const startedSchema = z.object({ ms: z.number(), tenant: z.int(), pid: z.int() });

/** Whether this kernel clears the branch predictors between processes (IBPB), or will if asked. */
export function flushingOfKernel(read = readIfPossible): Flushing {
  const mode = /IBPB: ([\w-]+)/.exec(
    read("/sys/devices/system/cpu/vulnerabilities/spectre_v2") ?? "",
  )?.[1];
  if (mode !== "conditional") return mode === "always-on" ? "always" : "off";
  const own = fieldOf(read("/proc/self/status"), "SpeculationIndirectBranch");
  return own === "conditional enabled" ? "on" : own?.endsWith(" disabled") ? "always" : "off";
}

/** `argv` is the launcher's, for the engine alone. */
export async function withDispatcher(argv: string[], flushing: Flushing): Promise<string[]> {
  const [launcher = "", ...rest] = argv;
  const end = rest.indexOf("--");
  return [
    ...[launcher, ...new Set(["--keep", "--scratch", ...rest.slice(0, end)]), "--"],
    await ensureProgram(dispatcherSource, "dynamic"),
    ...(flushing === "on" ? ["--flush"] : []),
    ...rest.slice(end + 1),
  ];
}

/** The engine's arguments that have each tenant load these files, of which the harness is the first. */
export function inEachTenant(files: string[]): string[] {
  const starter = inProject("suites", "tenant.js");
  return [starter, "--", starter, ...files];
}
