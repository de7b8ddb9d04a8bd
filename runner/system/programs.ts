import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { Failure, messageOf } from "./errors.js";

export interface CommandOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Milliseconds after which the program is killed. */
  timeout?: number;
}

export interface Outcome {
  ok: boolean;
  /** Such as "exit status 1" or "SIGSEGV". */
  ending: string;
  stdout: string;
  stderr: string;
}

export function describeEnding(status: number | null, signal: string | null): string {
  return signal ?? `exit status ${status}`;
}

/** Runs a program to its end, with no shell and no input. */
export async function attempt(argv: string[], options: CommandOptions = {}): Promise<Outcome> {
  const [program = "", ...args] = argv;
  const child = spawn(program, args, {
    ...options,
    killSignal: "SIGKILL",
    stdio: ["ignore", "pipe", "pipe"],
  });
  let [stdout, stderr] = ["", ""];
  child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
  try {
    await once(child, "close");
  } catch (error) {
    child.kill(); // Cancels the timeout.
    return { ok: false, ending: messageOf(error), stdout, stderr };
  }
  const ending = child.killed ? "no answer" : describeEnding(child.exitCode, child.signalCode);
  return { ok: child.exitCode === 0, ending, stdout, stderr };
}

/** As `attempt`, for a program that must succeed. Returns its standard output. */
export async function outputOf(argv: string[], options: CommandOptions = {}): Promise<string> {
  const { ok, ending, stdout, stderr } = await attempt(argv, options);
  if (ok) return stdout;
  const said = lastLines(stderr.trim() || stdout, 20);
  throw new Failure(`\`${commandLine(argv)}\` failed (${ending})\n${said}`.trim());
}

export function lastLines(text: string, count: number): string {
  return text.trim().split("\n").slice(-count).join("\n");
}

/** Quotes words so that a user can paste them into a shell. */
export function commandLine(argv: string[]): string {
  const quote = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return argv.map(quote).join(" ");
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The programs on PATH that have one of these names, in the order of the names. */
export function onPath(...names: string[]): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((f) => resolve(f, name))).filter(isExecutable);
}
