import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inProject } from "../../dist/system/paths.js";

const scratchRoot = mkdtempSync(join(tmpdir(), "spectax-test-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

export const scratchFolder = () => mkdtempSync(join(scratchRoot, "case-"));

export function scratchFile(name, contents, mode) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, contents, { mode });
  return path;
}

/** A folder of these files, by their paths in it. */
export function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** Runs the real command line. `watch` sees the process and its standard error so far. */
export async function spectax(args, options = {}) {
  const { cwd = scratchFolder(), env, nodeFlags = [], under = [], watch, onStart } = options;
  const [program, ...words] = [
    ...under,
    process.execPath,
    ...nodeFlags,
    inProject("dist", "main.js"),
  ];
  const child = spawn(program, [...words, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  onStart?.(child);
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (data) => (stdout += data));
  child.stderr.on("data", (data) => {
    stderr += data;
    watch?.(child, stderr);
  });
  const [status] = await once(child, "close");
  return { status, stdout, stderr, cwd };
}

export async function reportOn(folder) {
  return JSON.parse((await spectax(["report", folder, "--format", "json"])).stdout);
}

export const textReportOn = async (folder) => (await spectax(["report", folder])).stdout;

/** As `under`, it stands for a disk that is full. The shell counts in blocks of 512 bytes. */
export const withFilesOfAtMost = (bytes) => [
  "sh",
  "-c",
  `ulimit -f ${bytes / 512} && exec "$@"`,
  "sh",
];
