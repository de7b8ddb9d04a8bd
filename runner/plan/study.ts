import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, parse, resolve } from "node:path";
import type { z } from "zod";
import { BadInput } from "../support/errors.js";
import { lookUp, splitOnce } from "../support/names.js";
import { inProject } from "../support/paths.js";
import { type KeyPath, readUserYaml } from "../support/user-yaml.js";
import { studySchema } from "./study-schema.js";
import { isGitUrl } from "./suite-source.js";

export type StudyFields = z.infer<typeof studySchema>;

/** A study file, with any options of the command line laid over it. Its paths are absolute. */
export interface Study extends StudyFields {
  name: string;
  /** Where its command runs. */
  folder: string;
  /** Does `work`, and has any BadInput from it name the file and line of a value. */
  blame: <T>(path: KeyPath, work: () => T | Promise<T>) => Promise<T>;
}

const workloads = ["suite", "script", "command"] as const;
const figures = ["time-figure", "rate-figure"] as const;
const stoppingRules = ["blocks", "budget", "precision"] as const;

/** A path in a study file is relative to that file. */
function pathFrom(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=\/|$)/, homedir));
}

function withAbsolutePaths(fields: StudyFields, folder: string): StudyFields {
  const { engine = "", script, source, define = {} } = fields;
  const absolute = { ...fields };
  const [name, path] = splitOnce(engine, "=");
  if (path !== undefined) absolute.engine = `${name}=${pathFrom(folder, path.trim())}`;
  if (script) absolute.script = pathFrom(folder, script);
  if (source && !isGitUrl(source)) absolute.source = pathFrom(folder, source);
  for (const side of Object.values(define).flatMap(({ on, off }) => [on, off])) {
    side.binary &&= pathFrom(folder, side.binary);
  }
  return absolute;
}

/** An option replaces the file's value, and any that it is an alternative to. */
function readStudy(file: string, options: StudyFields = {}): Study {
  const read = readUserYaml(file, studySchema);
  const folder = dirname(resolve(file));
  const own = withAbsolutePaths(read.value, folder);
  for (const group of [workloads, figures]) {
    const [first, second] = group.filter((key) => key in own);
    if (second)
      throw new BadInput(`${read.placeOf([second])}: give ${first} or ${second}, not both`);
  }
  const drop = (keys: readonly (keyof StudyFields)[]): void =>
    keys.forEach((key) => delete own[key]);
  for (const group of [workloads, figures, stoppingRules]) {
    if (group.some((key) => key in options)) drop(group);
  }
  if (options.script ?? options.command) drop(["source"]);
  if (options.script ?? options.suite) drop(figures);
  if (options.command) drop(["engine"]);

  return {
    ...own,
    ...options,
    name: parse(file).name,
    folder: options.command ? process.cwd() : folder,
    async blame(path, work) {
      try {
        return await work();
      } catch (error) {
        const key = path[0] as string;
        if (!(error instanceof BadInput) || key in options || !(key in own)) throw error;
        throw new BadInput(`${read.placeOf(path)}: ${error.message}`);
      }
    },
  };
}

function readyMadeFiles(): Record<string, string> {
  const folder = inProject("flags", "studies");
  return Object.fromEntries(
    readdirSync(folder).map((file) => [parse(file).name, resolve(folder, file)]),
  );
}

export function readStudies(): Record<string, Study> {
  return Object.fromEntries(
    Object.entries(readyMadeFiles()).map(([name, file]) => [name, readStudy(file)]),
  );
}

/** `given` is a ready-made study's name, or else a file. */
export function findStudy(given: string, options: StudyFields): Study {
  const files = readyMadeFiles();
  const isFile =
    !Object.hasOwn(files, given.toLowerCase()) && (/[./]/.test(given) || existsSync(given));
  return readStudy(isFile ? given : lookUp("study", given, files), options);
}
