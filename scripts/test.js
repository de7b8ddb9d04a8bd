// Runs the tests of the folders that it is given, a file for each CPU at a time. Those in a folder's
// alone/ need every CPU, or a quiet machine, so they follow one by one.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** Each may hold a browser or mksnapshot in memory. */
const mostAtOnce = 4;

/**
 * @param {string[]} folders
 * @param {number} atOnce
 */
function runTests(folders, atOnce) {
  const files = folders
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".test.js"));
  if (files.length === 0) return;
  const args = ["--test", `--test-concurrency=${atOnce}`, "--test-reporter=spec", ...files];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}

const folders = process.argv.slice(2);
runTests(folders, Math.min(availableParallelism(), mostAtOnce));
runTests(
  folders.map((folder) => join(folder, "alone")),
  1,
);
