import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { Failure } from "./errors.js";

const heldElsewhere = 75;

async function flock(file: number, ...options: string[]): Promise<boolean> {
  const args = [...options, `--conflict-exit-code=${heldElsewhere}`, "3"];
  const child = spawn("flock", args, { stdio: ["ignore", "ignore", "inherit", file] });
  await once(child, "exit");
  if (child.exitCode !== 0 && child.exitCode !== heldElsewhere) throw new Failure("flock failed");
  return child.exitCode === 0;
}

/** The lock lasts until the descriptor is closed. */
export const tryToLock = (descriptor: number): Promise<boolean> => flock(descriptor, "--nonblock");

/** As `tryToLock`, for a lock that others may hold too. */
export const tryToShare = (descriptor: number): Promise<boolean> =>
  flock(descriptor, "--nonblock", "--shared");

/**
 * Does `work` while holding the kernel's lock on `path`, which no crash can leave stale.
 * `whenHeld` is called before waiting for another holder, and may throw instead.
 * A child that inherits the descriptor given to `work` holds the lock for as long as it lives.
 */
export async function withLock<T>(
  path: string,
  whenHeld: () => void,
  work: (descriptor: number) => Promise<T>,
): Promise<T> {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "a");
  try {
    if (!(await tryToLock(file))) {
      whenHeld();
      await flock(file);
    }
    return await work(file);
  } finally {
    closeSync(file);
  }
}

export async function isLocked(path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const file = openSync(path, "r");
  try {
    return !(await tryToShare(file));
  } finally {
    closeSync(file);
  }
}
