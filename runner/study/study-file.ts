import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, parse, resolve } from "node:path";
import type { z } from "zod";
import { BadInput } from "../system/errors.js";
import { lookUp, splitOnce } from "../system/names.js";
import { inProject } from "../system/paths.js";
import { type KeyPath, readUserYaml } from "../system/user-yaml.js";
import { studySchema } from "./study-schema.js";
import { isGitUrl } from "../workloads/suite-source.js";

export type StudyFields = z.infer<typeof studySchema>;

/** A study file, with any options of the command line laid over it. Its paths are absolute. */
export interface Study extends StudyFields {
  name: string;
  /** Each is the whole study with one part's values laid over it. */
  parts?: Study[];
  /** Where its command runs. */
  folder: string;
  /** Does `work`, and has any BadInput from it name the file and line of a value. */
  blame: <T>(path: KeyPath, work: () => T | Promise<T>) => Promise<T>;
}

const workloads = ["suite", "script", "command"] as const;
const figures = ["time-figure", "rate-figure"] as const;
const stoppingRules = ["blocks", "budget", "precision"] as const;

/** A path in a study file is relative to that file. */
export function pathFrom(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=\/|$)/, homedir));
}

export function withAbsolutePaths(fields: StudyFields, folder: string): StudyFields {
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

/** A value of `over` replaces that of `fields`, and any that it is an alternative to. */
function remainderOf(fields: StudyFields, over: StudyFields): StudyFields {
  const dropped: string[] = [
    ...Object.keys(over),
    ...[workloads, figures, stoppingRules]
      .filter((group) => group.some((key) => key in over))
      .flat(),
    ...((over.script ?? over.command) ? ["source"] : []),
    ...((over.script ?? over.suite) ? figures : []),
    ...(over.command ? ["engine"] : []),
  ];
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !dropped.includes(key)));
}

function readStudy(file: string, options: StudyFields = {}): Study {
  const read = readUserYaml(file, studySchema);
  const folder = dirname(resolve(file));
  const checked = (fields: StudyFields, place: KeyPath): StudyFields => {
    for (const group of [workloads, figures]) {
      const [first, second] = group.filter((key) => key in fields);
      if (second) {
        throw new BadInput(
          `${read.placeOf([...place, second])}: give ${first} or ${second}, not both`,
        );
      }
    }
    return withAbsolutePaths(fields, folder);
  };
  const { parts, ...rest } = read.value;
  const whole = checked(rest, []);

  const studyOf = (part: StudyFields, place: KeyPath, options: StudyFields): Study => {
    const own = remainderOf({ ...remainderOf(whole, part), ...part }, options);
    return {
      ...own,
      ...options,
      parts: undefined,
      name: parse(file).name,
      folder: options.command ? process.cwd() : folder,
      async blame(path, work) {
        try {
          return await work();
        } catch (error) {
          const key = path[0] as string;
          if (!(error instanceof BadInput) || !(key in own)) throw error;
          const where = read.placeOf(key in part ? [...place, ...path] : path);
          throw new BadInput(`${where}: ${error.message}`);
        }
      },
    };
  };
  if (!parts) return studyOf({}, [], options);

  // Among parts, --engine only says where one of their engines is, and they share the budget.
  const { engine, ...common } = options;
  const nameOf = (selection = "d8"): string => splitOnce(selection, "=")[0].trim().toLowerCase();
  const isMeant = (part: StudyFields): boolean =>
    engine !== undefined && !part.command && nameOf(part.engine ?? whole.engine) === nameOf(engine);
  if (engine !== undefined && !parts.some(isMeant)) {
    throw new BadInput(`no part of ${file} runs on ${nameOf(engine)}`);
  }
  return {
    ...studyOf({}, [], options),
    parts: parts.map((part, n) => {
      const study = studyOf(
        checked(part, ["parts", n]),
        ["parts", n],
        isMeant(part) ? options : common,
      );
      return { ...study, budget: study.budget && study.budget / parts.length };
    }),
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
