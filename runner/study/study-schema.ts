// The study file. flags/study.schema.json is made from this, and describes its plain spelling.

import { z } from "zod";
import { coreStates } from "../system/core-states.js";
import { BadInput } from "../system/errors.js";
import { splitOnce } from "../system/names.js";
import { parseDuration, parsePercentage, parseSeconds } from "../system/quantities.js";
import { designs } from "./designs.js";
import { parseNetwork } from "./network.js";
import { extras, scorings } from "./plan.js";
import { checkFlag } from "./switches.js";
import {
  filled,
  listOf,
  mapping,
  oneOf,
  orEmpty,
  parsed,
  text,
  whole,
  yesOrNo,
} from "./user-schema.js";

export function checkFigurePattern(pattern: string): string {
  // The empty alternative always matches, and so counts the groups.
  if (new RegExp(`(?:${new RegExp(pattern).source})|`).exec("")?.length === 2) return pattern;
  throw new BadInput(`/${pattern}/ needs exactly one group in parentheses, around the number`);
}

/** As fractions, by metric. One that names none is of the time. */
export function parseLimits(list: string): Record<string, number> {
  // A comma may also be a decimal point.
  const limits = list.split(/(?<=%)\s*,/).map((item): [string, number] => {
    const [first, second] = splitOnce(item, "=");
    const metric = second === undefined ? "time" : first.trim().toLowerCase();
    return [metric, parsePercentage(second ?? first)];
  });
  const twice = limits.find(([metric], n) => limits.findIndex(([own]) => own === metric) < n);
  if (twice) throw new BadInput(`${twice[0]} has two limits`);
  return Object.fromEntries(limits);
}

const sideSchema = mapping({
  flags: listOf(parsed(checkFlag)).default([]).describe("The engine's flags, one word each"),
  env: orEmpty(
    z.record(z.string().regex(/^\w+$/), text.meta({ type: ["string", "number", "boolean"] }), {
      error: "it should be a mapping of NAME: value",
    }),
  )
    .default({})
    .describe("Variables. The other side runs without those that it does not set"),
  binary: filled.optional().describe("A binary in place of the engine's"),
});
export type Side = z.infer<typeof sideSchema>;

export const idleSibling = "idle";

const mostParts = 64;
const percentage = parsed(parsePercentage, { pattern: "%$" });

/** What may differ between the parts of a study. */
const subject = {
  engine: filled.describe("NAME or NAME=PATH"),
  suite: filled.describe("NAME or NAME:TEST,TEST"),
  source: filled.describe(
    "The suite's folder, a git URL with an optional #REVISION, or a recording",
  ),
  network: parsed((text) => parseNetwork(text).name).describe(
    "A profile, or a round-trip time such as 40ms",
  ),
  script: filled.describe("Your own JavaScript, in place of a suite"),
  requests: filled.describe(
    "What the script's fetch handler is called with: a URL on each line, or a HAR",
  ),
  command: filled.describe("A native program and its arguments, in place of a suite"),
  "time-figure": parsed(checkFigurePattern).describe("Finds a time that the command prints"),
  "rate-figure": parsed(checkFigurePattern).describe("Finds a rate that the command prints"),
  mitigations: listOf(filled, (line) => line.split(",")).describe("By default, those defined here"),
  hold: listOf(filled, (line) => line.split(",")).describe(
    "Mitigations that are on in every arm, the baseline included",
  ),
  design: oneOf("design", designs),
  tenants: whole(1).describe("Copies of the script, which take requests in turn"),
  metrics: listOf(oneOf("metric", ["time", ...extras] as const), (line) =>
    line.split(","),
  ).describe("What to measure beside the time of warm code"),
  scoring: oneOf("scoring", scorings),
};

export const studySchema = mapping({
  version: z.literal("1", "this spectax reads version 1").meta({ type: "integer", const: 1 }),
  summary: text,
  ...subject,
  parts: z
    .array(mapping(subject).partial(), { error: "it should be a list" })
    .min(1, "it is empty")
    .max(mostParts, `a study has at most ${mostParts}`)
    .describe("Measured one after another, and reported together"),
  define: orEmpty(
    z.record(
      z.string(),
      mapping({
        summary: text.default(""),
        on: orEmpty(sideSchema).prefault({}),
        off: orEmpty(sideSchema).prefault({}),
        proof: filled.optional().describe("The mitigation whose proof it must pass"),
      }),
      { error: "it should be a mapping of names" },
    ),
  ).describe("Your own mitigations, by name"),
  blocks: whole(1),
  budget: parsed(parseDuration).describe("Such as 10m"),
  precision: percentage.describe("Half the widest interval's width, such as 1%"),
  core: oneOf("state of the core", coreStates).describe(
    "The state that turns, precision and a limit aim at",
  ),
  sibling: filled.describe("idle, or a command that keeps the core's other hardware thread busy"),
  "per-boot": yesOrNo.describe("Each boot counts its blocks afresh, for comparing kernels"),
  "max-overhead": parsed(parseLimits, { pattern: "%$" }).describe("Such as 10%, or 10%,p99=20%"),
  seed: whole(0),
  timeout: parsed(parseSeconds, { type: ["string", "number"] }),
})
  .partial()
  .meta({ title: "A spectax study" });

export const studyJsonSchema = (): object => z.toJSONSchema(studySchema, { io: "input" });

export type StudyFields = z.infer<typeof studySchema>;
