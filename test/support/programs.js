// The system's programs that the full tests run.

import { basename } from "node:path";
import { test } from "node:test";
import { onPath } from "../../dist/system/programs.js";

process.env.PATH += ":/usr/sbin";

/** With the Debian package of each. */
export const programs = {
  bzip2: "bzip2",
  chromium: "chromium",
  "firefox-esr": "firefox-esr",
  hyperfine: "hyperfine",
  ip: "iproute2",
  js102: "libmozjs-102-dev",
  munged: "munge",
  openssl: "openssl",
  pdflatex: "texlive-latex-base",
  python3: "python3",
  sbatch: "slurm-client",
  slurmctld: "slurmctld",
  slurmd: "slurmd",
  ssh: "openssh-client",
  sshd: "openssh-server",
};

/** The reason to skip a test that needs these. In CI, nothing may be skipped for such a lack. */
export function lacking(...names) {
  const absent = names.filter((name) => !onPath(name));
  const reason = absent.length > 0 && `PATH lacks ${absent.join(", ")}`;
  if (reason && process.env.SPECTAX_REQUIRE_ENGINE) throw new Error(reason);
  return reason;
}

/** For a file that cannot even set its tests up without them. */
export async function skipFileIfLacking(...names) {
  const skip = lacking(...names);
  if (!skip) return;
  await test(basename(process.argv[1]), { skip });
  // The report is written once nothing is left to do.
  await new Promise(() => process.once("beforeExit", () => process.exit()));
}
