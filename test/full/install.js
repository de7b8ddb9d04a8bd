// Says what the full tests need and this machine lacks, and then installs it.

import { taskOfTerminal } from "../../dist/commands/terminal.js";
import { findEngine, openEngine } from "../../dist/engines/index.js";
import { Failure } from "../../dist/system/errors.js";
import { inCache } from "../../dist/system/paths.js";
import { inTask } from "../../dist/system/task.js";
import { installPackages, missingPackages } from "../../dist/system/tools/system-packages.js";
import { programs } from "../support/programs.js";

const packages = missingPackages(programs);
const hasNode14 = await findEngine("node", ["untrusted-code"]);
const lines = [
  packages.length > 0 && `These Debian packages will be installed: ${packages.join(" ")}`,
  packages.some((name) => /server|slurm|munge/.test(name)) &&
    "Debian enables their services for the next boot, so prefer a container or a throwaway machine.",
  !hasNode14 && `Node 14 will be installed into ${inCache("tools")}`,
].filter(Boolean);
console.error(lines.join("\n") || "Nothing needs to be installed.");

// Installing a server must not start the system's copy, which would listen on every address.
process.env.SYSTEMD_OFFLINE = "1";
await inTask(taskOfTerminal(), async () => {
  try {
    await installPackages(packages);
  } catch (error) {
    if (!(error instanceof Failure) || process.env.SPECTAX_REQUIRE_ENGINE) throw error;
    console.error(`${error.message}\nThe tests that need them are skipped.`);
  }
  await openEngine("node", ["untrusted-code"]);
});
