import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { sum } from "d3-array";
import { outputOf } from "../support/commands.js";
import { Failure, Stopped } from "../support/errors.js";
import { Progress } from "../support/progress.js";

const stepMarker = "step: ";

/** Rough relative costs, first match first. Counting steps would put half the build at 90%. */
const stepCosts: [RegExp, number][] = [
  [/v8_compiler-compiler-\d/, 100],
  [/turboshaft|turbolev|maglev/, 40],
  [/v8_compiler|v8_base_without_compiler|initializers/, 15],
  [/inspector|\/d8\/|mksnapshot|run_torque|torque_generated/, 6],
  [/^CXX/, 2],
];

function costOf(line: string): number {
  if (!line.startsWith(stepMarker)) return 0;
  const step = line.slice(stepMarker.length);
  if (/^STAMP|generate_clusters/.test(step)) return 0;
  return stepCosts.find(([pattern]) => pattern.test(step))?.[1] ?? 0.1;
}

/** Builds the default target. ninja inherits `lock`, in case it outlives this process. */
export async function runNinja(out: string, jobs: number, lock: number): Promise<void> {
  const options = { cwd: out, env: { ...process.env, NINJA_STATUS: stepMarker } };
  // Until Torque has run again, ninja counts everything that includes its output as out of date.
  if (existsSync(join(out, "torque"))) await outputOf(["ninja", "v8:run_torque"], options);
  const pending = await outputOf(["ninja", "-n", "default"], options);
  const progress = new Progress("Building V8", sum(pending.split("\n"), costOf) || 1);

  const logPath = join(out, "build.log");
  const log = createWriteStream(logPath);
  const ninja = spawn("ninja", [`-j${jobs}`, "default"], {
    ...options,
    stdio: ["ignore", "pipe", "inherit", lock],
  });
  const stop = (): void => void ninja.kill();
  process.on("SIGINT", stop).on("SIGTERM", stop);

  const errors: string[] = [];
  createInterface({ input: ninja.stdout as Readable }).on("line", (line) => {
    log.write(`${line}\n`);
    progress.advance(costOf(line));
    if (/^FAILED: |\b[Ee]rror\b.*: /.test(line)) errors.push(line);
  });
  await once(ninja, "close");
  process.off("SIGINT", stop).off("SIGTERM", stop);
  progress.stop();
  log.end();

  if (ninja.killed) throw new Stopped("the build");
  if (ninja.exitCode !== 0) {
    throw new Failure([`V8 did not build; see ${logPath}`, ...errors.slice(0, 20)].join("\n"));
  }
}
