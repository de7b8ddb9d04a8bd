// A study as a program gives it: a study file's keys, with JavaScript's values.

import { BadInput } from "../system/errors.js";
import { faultOf } from "../system/schema.js";
import type { Study } from "./study.js";
import { findStudy, studyOf, withAbsolutePaths } from "./study-file.js";
import { type StudyFields, studySchema } from "./study-schema.js";

type Percentage = `${number}%`;

interface SideOptions {
  flags?: string[];
  env?: Record<string, string | number | boolean>;
  binary?: string;
}

type AsText = "version" | "parts" | "define" | "budget" | "precision" | "max-overhead" | "timeout";

export interface StudyOptions extends Omit<StudyFields, AsText> {
  version?: 1;
  parts?: StudyFields["parts"];
  define?: Record<
    string,
    { summary?: string; proof?: string; on?: SideOptions; off?: SideOptions }
  >;
  /** Such as "10m". */
  budget?: string;
  precision?: Percentage;
  /** Such as "10%", or "10%,p99=20%". */
  "max-overhead"?: `${string}%`;
  /** Seconds, or a duration. */
  timeout?: number | string;
}

/** The schema reads a file's values, which are all text. */
function asText(key: string, value: unknown): unknown {
  // JSON would leave these out, and a misspelt onEvent with them.
  if (typeof value === "function" || typeof value === "symbol")
    throw new BadInput(`no option "${key}" takes a ${typeof value}`);
  return ["number", "bigint", "boolean"].includes(typeof value) ? String(value) : value;
}

/** The options override the study that is named. Paths are relative to the working folder. */
export function studyFromOptions(name: string | undefined, options: StudyOptions): Study {
  const read = studySchema.safeParse(JSON.parse(JSON.stringify(options, asText)));
  if (!read.success) throw new BadInput(faultOf(read.error));
  // As in a file, the keys must agree with each other.
  const own = studyOf({
    value: structuredClone(read.data),
    placeOf: () => "the options",
    name: "study",
    folder: process.cwd(),
  });
  if (name === undefined && (options.parts ?? options.define))
    return { ...own, wereNamed: options.mitigations !== undefined };
  if (options.parts) throw new BadInput(`give a study or parts, not both`);
  return findStudy(name, withAbsolutePaths(read.data, process.cwd()));
}
