import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { join } from "node:path";
import { ensureD8 } from "../engines/d8/build.js";
import { ensureBlob } from "../engines/d8/d8.js";
import { interruptibly } from "./terminal.js";

/** Runs the patched shell, having made the blob that it will look for. Returns its exit status. */
export async function d8(args: string[]): Promise<number> {
  const stored = await interruptibly("the build", () => ensureD8());
  const ownArgs = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const flags = ownArgs.filter((arg) => /^--?(no[-_]?)?spectre[-_]/.test(arg));
  const namesBlob = flags.some((flag) => /spectre[-_]blob/.test(flag));
  if (flags.length > 0 && !namesBlob) await ensureBlob(stored, flags);

  const shell = spawn(join(stored.folder, "d8"), args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => shell.kill(signal));
  }
  await once(shell, "exit");
  return shell.signalCode ? 128 + constants.signals[shell.signalCode] : (shell.exitCode ?? 1);
}
