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
  const modes = read("/sys/devices/system/cpu/vulnerabilities/spectre_v2") ?? "";
  if (!modes.includes("IBPB: conditional"))
    return modes.includes("IBPB: always") ? "always" : "off";
  const own = fieldOf(read("/proc/self/status"), "SpeculationIndirectBranch");
  if (own !== "conditional enabled") return own?.endsWith(" disabled") ? "always" : "off";
  return modes.includes("STIBP: conditional") ? "with-stibp" : "on";
}

export const isAskedFor = (flushing: Flushing): boolean =>
  flushing === "on" || flushing === "with-stibp";

/** `argv` is the launcher's, for the engine alone. */
export async function withDispatcher(argv: string[], flushing: Flushing): Promise<string[]> {
  const [launcher = "", ...rest] = argv;
  const end = rest.indexOf("--");
  return [
    ...[launcher, ...new Set(["--keep", "--scratch", ...rest.slice(0, end)]), "--"],
    await ensureProgram(dispatcherSource, "dynamic"),
    ...(isAskedFor(flushing) ? ["--flush"] : []),
    ...rest.slice(end + 1),
  ];
}

/** The engine's arguments that have each tenant load these files, of which the harness is the first. */
export function inEachTenant(files: string[]): string[] {
  const starter = inProject("suites", "tenant.js");
  return [starter, "--", starter, ...files];
}
