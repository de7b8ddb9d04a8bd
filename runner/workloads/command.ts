import { basename, resolve } from "node:path";
import { parse } from "shell-quote";
import type { Scoring } from "../records/format.js";
import { commandLine, isExecutable, onPath } from "../system/programs.js";
import { BadInput } from "../system/errors.js";
import { hashOf } from "../system/hash.js";
import type { PrintedFigure, Workload } from "./workload.js";

/** A native program to measure. */
export interface Command {
  program: string;
  args: string[];
  /** Where it runs. */
  folder: string;
}

/** Takes quotes as a shell does, and nothing else: no shell runs it. */
export function splitCommand(line: string): { name: string; args: string[] } {
  const needsShell = (what: string): never => {
    throw new BadInput(`no shell runs the command, so ${what} needs quotes, or sh -c '...'`);
  };
  if (!/^([^'"\\]|\\.|'[^']*'|"([^"\\]|\\.)*")*$/s.test(line)) {
    throw new BadInput("the command has an unclosed quote");
  }
  const [name, ...args] = parse(line, (variable) => needsShell(`$${variable}`)).map((word) => {
    if (typeof word === "string") return word;
    return needsShell("comment" in word ? "#" : word.op === "glob" ? word.pattern : word.op);
  });
  if (!name) throw new BadInput("the command is empty");
  return { name, args };
}

export function parseCommand(line: string, folder: string): Command {
  const { name, args } = splitCommand(line);
  const [program] = name.includes("/")
    ? [resolve(folder, name)].filter(isExecutable)
    : onPath(name);
  if (!program) throw new BadInput(`${name} is not an executable file, here or on PATH`);
  return { program, args, folder };
}

export function commandWorkload(
  { program, args, folder }: Command,
  scoring: Scoring,
  printed?: PrintedFigure,
): Workload {
  const name = basename(program);
  const parts: Workload["tests"][0]["parts"] = printed
    ? {}
    : { whole: { warmupMs: 200, windowMs: 1000 } };
  return {
    suite: "command",
    scoring,
    method: printed ? "printed" : "whole",
    tests: [{ name, hash: hashOf([args, printed]), parts, figures: [name] }],
    argumentsFor: () => args,
    launcher: [`--cwd=${folder}`, "--env=LC_ALL=C", ...(printed ? [] : ["--quiet"])],
    printed,
    secondsPerTest: 1.5,
    unit: printed
      ? { name: `printed ${printed.meaning}`, perMs: printed.meaning === "time" ? 1 : undefined }
      : { name: "ms a run", perMs: 1 },
    notes: [{ kind: "command", line: commandLine([name, ...args]), printed }],
  };
}
