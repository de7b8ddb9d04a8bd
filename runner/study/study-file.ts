import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, parse, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BadInput } from "../system/errors.js";
import { lookUp, splitOnce } from "../system/names.js";
import { inProject } from "../system/paths.js";
import { say } from "../system/task.js";
import { type KeyPath, type UserFile, readUserYaml } from "../system/user-yaml.js";
import { type GivenPart, type Study, resolveStudy, usualEngine } from "./study.js";
import { type StudyFields, studySchema } from "./study-schema.js";

const workloads = ["suite", "script", "command"] as const;
const printedFigures = ["time-figure", "rate-figure"] as const;
const stoppingRules = ["blocks", "budget", "precision"] as const;

export const isGitUrl = (source: string): boolean => /^(\w+:\/\/|[\w.-]+@[\w.-]+:)/.test(source);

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
  if (fields.requests) absolute.requests = pathFrom(folder, fields.requests);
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
    ...[workloads, printedFigures, stoppingRules]
      .filter((group) => group.some((key) => key in over))
      .flat(),
    ...((over.script ?? over.command) ? ["source", "network"] : []),
    ...((over.script ?? over.suite) ? printedFigures : []),
    ...((over.suite ?? over.command) ? ["requests", "tenants"] : []),
    ...(over.command ? ["engine"] : []),
  ];
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !dropped.includes(key)));
}

interface Source extends UserFile<StudyFields> {
  name: string;
  file?: string;
  /** What its paths are relative to. */
  folder: string;
}

function readStudy(file: string, options: StudyFields = {}): Study {
  const source = { file, name: parse(file).name, folder: dirname(resolve(file)) };
  return studyOf({ ...readUserYaml(file, studySchema), ...source }, options);
}

/** Lays the options over the source, and each of its parts. */
export function studyOf(read: Source, options: StudyFields = {}): Study {
  const { name, folder } = read;
  const checked = (fields: StudyFields, place: KeyPath): StudyFields => {
    for (const group of [workloads, printedFigures]) {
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

  const partOf = (part: StudyFields, place: KeyPath, options: StudyFields): GivenPart => {
    const own = remainderOf({ ...remainderOf(whole, part), ...part }, options);
    return {
      fields: { ...own, ...options },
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
  const wereNamed = "mitigations" in options;
  if (!parts) return resolveStudy(name, [partOf({}, [], options)], wereNamed);

  // Among parts, --engine only says where one of their engines is, and they share the budget.
  const { engine, ...common } = options;
  const nameOf = (selection = usualEngine): string =>
    splitOnce(selection, "=")[0].trim().toLowerCase();
  const isMeant = (part: StudyFields): boolean =>
    engine !== undefined && !part.command && nameOf(part.engine ?? whole.engine) === nameOf(engine);
  if (engine !== undefined && !parts.some(isMeant)) {
    const unused = `no part of ${read.file ?? name} runs on ${nameOf(engine)}`;
    // A path does no harm, and may be for an engine that the study once had.
    if (!engine.includes("=")) throw new BadInput(unused);
    say(`Warning: ${unused}`);
  }
  const all = parts.map((part, n) =>
    partOf(checked(part, ["parts", n]), ["parts", n], isMeant(part) ? options : common),
  );
  // An option may have replaced all that told them apart.
  const distinct = all.filter(
    (part, n) => all.findIndex(({ fields }) => isDeepStrictEqual(fields, part.fields)) === n,
  );
  const given = distinct.map((part) => {
    const { budget } = part.fields;
    return { ...part, fields: { ...part.fields, budget: budget && budget / distinct.length } };
  });
  return resolveStudy(name, given, wereNamed);
}

function readyMadeFiles(subfolder = ""): Record<string, string> {
  const folder = inProject("flags", "studies", subfolder);
  const files = readdirSync(folder).filter((file) => file.endsWith(".yaml"));
  return Object.fromEntries(files.map((file) => [parse(file).name, resolve(folder, file)]));
}

export function readStudies(): Record<string, Study> {
  return Object.fromEntries(
    Object.entries(readyMadeFiles()).map(([name, file]) => [name, readStudy(file)]),
  );
}

/** `given` is a ready-made study's name, or else a file. */
export function findStudy(given: string | undefined, options: StudyFields = {}): Study {
  // The default study's ladder is in an order that was chosen for its own mitigations.
  if (given === undefined)
    return findStudy("default", options.mitigations ? { design: "alone", ...options } : options);
  // A question about pages has another form for a server's script.
  const files = { ...readyMadeFiles(), ...(options.script && readyMadeFiles("for-scripts")) };
  const isFile =
    !Object.hasOwn(files, given.toLowerCase()) && (/[./]/.test(given) || existsSync(given));
  return readStudy(isFile ? given : lookUp("study", given, files), options);
}
