import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline/promises";
import { onPath } from "../programs.js";
import { Failure } from "../errors.js";
import { hostFolder } from "../paths.js";
import { say } from "../progress.js";

function refuseSystem(need: string): never {
  throw new Failure(
    `${need}, and this is ${process.platform} on ${process.arch}. ` +
      "`spectax report` works here, on results made elsewhere.",
  );
}

export function requireLinux(): void {
  if (process.platform !== "linux") refuseSystem("measuring needs Linux");
}

export function requireLinuxX64(what = "the patched d8"): void {
  if (process.platform !== "linux" || process.arch !== "x64")
    refuseSystem(`${what} needs Linux on x64`);
}

export const isRoot = (): boolean => process.getuid?.() === 0;

async function userAgrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

/** Installs Debian packages as root, or through sudo with consent, or says how to. */
export async function installPackages(packages: string[]): Promise<void> {
  if (packages.length === 0) return;
  const names = packages.join(" ");
  if (hostFolder)
    throw new Failure(`this host lacks ${names}, and spectax installs nothing on hosts`);
  const script = `apt-get update && apt-get install -y --no-install-recommends ${names}`;
  const byHand = `sudo sh -c '${script}'`;
  if (onPath("apt-get").length === 0) {
    throw new Failure(
      `some tools are missing. Install what your system has for these Debian packages: ${names}\n` +
        `On Debian that is:\n  ${byHand}`,
    );
  }

  const mayInstall =
    isRoot() || (onPath("sudo").length > 0 && (await userAgrees(`Install ${names} with sudo?`)));
  if (!mayInstall) throw new Failure(`some tools are missing. This installs them:\n  ${byHand}`);

  say(`Installing system packages: ${names}`);
  const { status } = spawnSync(isRoot() ? script : byHand, {
    shell: true,
    stdio: ["inherit", 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  if (status !== 0) {
    throw new Failure(`this failed; put those tools on PATH some other way:\n  ${byHand}`);
  }
}

/** Of `{ program: package }`, the packages whose program is not on PATH. */
export function missingPackages(programs: Record<string, string>): string[] {
  return Object.entries(programs).flatMap(([program, name]) => (onPath(program)[0] ? [] : [name]));
}
