// Installs the npm packages and compiles the runner, each only when out of date.
// It runs before either exists, so it uses Node's own modules alone.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * @param {string} output A folder that `command` makes from `inputs`.
 * @param {string[]} inputs
 * @param {string} message
 * @param {string} command
 */
function refresh(output, inputs, message, command) {
  const hash = createHash("sha256");
  for (const input of inputs) hash.update(input).update(readFileSync(join(root, input)));
  const digest = hash.digest("hex");
  const stamp = join(root, output, ".inputs");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  console.error(message);
  rmSync(join(root, output), { recursive: true, force: true });
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) {
    console.error(`spectax: \`${command}\` failed`);
    process.exit(1);
  }
  writeFileSync(stamp, digest);
}

if (Number.parseInt(process.versions.node) < 20) {
  console.error(`spectax: needs Node 20 or later, and this is ${process.version}`);
  process.exit(1);
}

refresh(
  "node_modules",
  ["package-lock.json"],
  "Installing the npm packages",
  // The "prepare" script is this file, and an install from git may pass its own --global down.
  "npm ci --include=dev --ignore-scripts --global=false --loglevel=error",
);

const sources = readdirSync(join(root, "runner"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => join("runner", name))
  .sort();
refresh(
  "dist",
  ["package-lock.json", "tsconfig.json", ...sources],
  "Compiling the runner",
  "node node_modules/typescript/bin/tsc",
);

if (process.env.npm_lifecycle_event === "prepare") {
  const { ownVersion, packedVersionFile } = await import("../dist/system/version.js");
  writeFileSync(packedVersionFile, JSON.stringify(ownVersion()));
}
