import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { sum } from "d3-array";
import { Failure, Stopped } from "../../system/errors.js";
import { outputOf } from "../../system/programs.js";
import { Progress } from "../../system/progress.js";
import { endOnStop, throwIfStopped } from "../../system/task.js";
import { type Expected, readExpected } from "./expected.js";

const stepMarker = "step: ";

/** Counting steps would put half the build at 90%, so each weighs what it took when it was recorded. */
function costsBy({ seconds, secondsOfOthers }: Expected): (line: string) => number {
  return (line) => {
    if (!line.startsWith(stepMarker) || /^step: STAMP|generate_clusters/.test(line)) return 0;
    return seconds[line.split(" ").at(-1) ?? ""] ?? secondsOfOthers;
  };
}

/** ninja inherits `lock`, in case it outlives this process. */
export async function runNinja(
  out: string,
  targets: string[],
  env: NodeJS.ProcessEnv,
  jobs: number,
  lock: number,
): Promise<void> {
  const costOf = costsBy(readExpected());
  const options = { cwd: out, env: { ...env, NINJA_STATUS: stepMarker } };
  // Until Torque has run again, ninja counts everything that includes its output as out of date.
  if (existsSync(join(out, "torque"))) await outputOf(["ninja", "v8:run_torque"], options);
  const pending = await outputOf(["ninja", "-n", ...targets], options);
  const progress = new Progress("Building V8", sum(pending.split("\n"), costOf) || 1);

  throwIfStopped();
  const logPath = join(out, "build.log");
  const log = createWriteStream(logPath);
  // On a full disk the compilers fail too, and say more.
  log.on("error", () => {});
  const ninja = spawn("ninja", [`-j${jobs}`, ...targets], {
    ...options,
    stdio: ["ignore", "pipe", "pipe", lock],
  });
  endOnStop(ninja, () => ninja.kill());

  const errors: string[] = [];
  for (const output of [ninja.stdout, ninja.stderr]) {
    createInterface({ input: output as Readable }).on("line", (line) => {
      log.write(`${line}\n`);
      progress.advance(costOf(line));
      if (/^FAILED: |^ninja: |\b[Ee]rror\b.*: /.test(line)) errors.push(line);
    });
  }
  await once(ninja, "close");
  progress.stop();
  log.end();

  if (ninja.killed) throw new Stopped("the build");
  if (ninja.exitCode !== 0) {
    throw new Failure([`V8 did not build; see ${logPath}`, ...errors.slice(0, 20)].join("\n"));
  }
}
