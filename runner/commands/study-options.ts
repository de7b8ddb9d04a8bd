// The options that describe a study, which `run` and `profile` share.

import { type Command, Option } from "commander";
import { designs } from "../study/designs.js";
import { parseNetwork } from "../study/network.js";
import { scorings } from "../study/plan.js";
import { type StudyFields, checkFigurePattern } from "../study/study-schema.js";
import { coreStates } from "../system/core-states.js";
import {
  parseDuration,
  parsePercentage,
  parseSeconds,
  wholeNumberFrom,
} from "../system/quantities.js";
import { checked, names, oneOf } from "./options.js";

/** As commander spells the options of `run`, and as a study file does. */
const fieldNames: Record<string, string> = {
  mitigation: "mitigations",
  maxOverhead: "max-overhead",
  perBoot: "per-boot",
  timeFigure: "time-figure",
  rateFigure: "rate-figure",
};

const figure = (name: string, what: string): Option =>
  new Option(
    `--${name}-figure <regexp>`,
    `measure the command by ${what} that it prints`,
  ).argParser(checked(checkFigurePattern));

export const fieldsOf = (options: object): StudyFields =>
  Object.fromEntries(
    Object.entries(options).map(([key, value]) => [fieldNames[key] ?? key, value]),
  );

export const withStudyOptions = (command: Command): Command =>
  command
    .argument("[study]", "a ready-made study or a study file, which the options override")
    .option("--engine <name[=path]>", "the engine, and a binary to use for it")
    .option("--mitigation <a,b>", "the mitigations, or sets of them", names)
    .option(`--design <${designs.join("|")}>`, "how they are combined", oneOf("design", designs))
    .option("--suite <name[:test,test]>", "a suite, or some of its tests")
    .option(
      "--source <dir|url|file>",
      "where the suite's files come from, or your own pages or recording",
    )
    .option(
      "--network <name|40ms>",
      "delay page loads, by a profile or a round-trip time",
      checked((text) => parseNetwork(text).name),
    )
    .addOption(
      new Option("--script <file>", "your own code, in place of a suite").conflicts("suite"),
    )
    .addOption(new Option("--command <line>", "a native program").conflicts(["suite", "script"]))
    .addOption(figure("time", "a time"))
    .addOption(figure("rate", "a rate").conflicts("timeFigure"))
    .option(
      "--scoring <paired|official>",
      "in lockstep, or as the suite does",
      oneOf("scoring", scorings),
    )
    .option("--blocks <n>", "stop after this many passes in all", checked(wholeNumberFrom(1)))
    .option("--budget <time>", "stop within this time in all, such as 10m", checked(parseDuration))
    .option(
      "--precision <percent>",
      "stop when the intervals are this narrow",
      checked(parsePercentage),
    )
    .option(
      "--core <alone|shared>",
      "aim at this state of the core",
      oneOf("state of the core", coreStates),
    )
    .option("--sibling <idle|command>", "keep the core's other hardware thread idle, or load it")
    .option("--per-boot", "count each boot's blocks afresh, for comparing kernels")
    .option(
      "--max-overhead <percent>",
      "exit with 4 if above it, 5 if undecided",
      checked(parsePercentage),
    )
    .option("--seed <n>", "decides the random orders (default: 1)", checked(wholeNumberFrom(0)))
    .option(
      "--timeout <seconds>",
      "the wait that counts as a hang (default: 300)",
      checked(parseSeconds),
    )
    .option("--hosts <file>", "run the whole study on each of these hosts")
    .option("--dry-run", "print the command lines and the expected time");
