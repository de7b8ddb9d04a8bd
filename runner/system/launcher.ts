// launcher.c starts every measured process: it pins it, sets its controls, and clears up after it.

import { inProject } from "./paths.js";
import { ensureProgram } from "./tools/c-programs.js";

export const launcherSource = inProject("runner", "system", "launcher.c");

export const ensureLauncher = (): Promise<string> => ensureProgram(launcherSource, "dynamic");
