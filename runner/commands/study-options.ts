// The options that describe a study, which `run` and `profile` share.

import { type Command, InvalidArgumentError, Option } from "commander";
import { designs } from "../study/designs.js";
import { type StudyFields, studySchema } from "../study/study-schema.js";
import { names } from "./options.js";

export interface RunOptions {
  out?: string;
  dryRun?: boolean;
  /** The hosts file. */
  hosts?: string;
}

/** An option whose value is read as a study file's key of the same name is. */
function field(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.argParser((text) => {
    const { data, error } = studySchema.shape[option.name() as keyof StudyFields].safeParse(text);
    if (error) throw new InvalidArgumentError(error.issues.map(({ message }) => message).join());
    return data;
  });
}

export const limitOption = (): Option =>
  field("--max-overhead <[metric=]percent,...>", "exit with 4 if above it, 5 if undecided");

/** Commander spells an option's name in camel case. */
const keyOf = (name: string): string =>
  name === "mitigation" ? "mitigations" : name.replace(/[A-Z]/g, "-$&").toLowerCase();

/** What the command line says in place of the study's file. */
export function fieldsOf(options: object): StudyFields {
  const given = Object.entries(options).map(([name, value]) => [keyOf(name), value] as const);
  return Object.fromEntries(given.filter(([key]) => key in studySchema.shape));
}

/** They stay, so that `profile` can say why it refuses them. */
export function hideOptionsOfRun(profile: Command): Command {
  const own = ["core", "per-boot", "hosts", "max-overhead", "scoring", "tenants", "metrics"];
  for (const option of profile.options) option.hideHelp(own.includes(option.name()));
  return profile;
}

export const withStudyOptions = (command: Command): Command =>
  command
    .argument("[study]", "a ready-made study or a study file, which the options override")
    .option("--engine <name[=path]>", "the engine, and a binary to use for it")
    .option("--mitigation <a,b>", "the mitigations, or sets of them", names)
    .option("--hold <a,b>", "keep these on in every arm, the baseline included", names)
    .addOption(field(`--design <${designs.join("|")}>`, "how they are combined"))
    .option("--suite <name[:test,test]>", "a suite, or some of its tests")
    .option(
      "--source <dir|url|file>",
      "where the suite's files come from, or your own pages or recording",
    )
    .addOption(
      field("--network <name|40ms>", "delay page loads, by a profile or a round-trip time"),
    )
    .addOption(
      new Option("--script <file>", "your own code, in place of a suite").conflicts("suite"),
    )
    .addOption(field("--requests <file>", "for the script's fetch handler: URLs, or a HAR"))
    .addOption(new Option("--command <line>", "a native program").conflicts(["suite", "script"]))
    .addOption(field("--time-figure <regexp>", "measure the command by a time that it prints"))
    .addOption(
      field("--rate-figure <regexp>", "measure the command by a rate that it prints").conflicts(
        "timeFigure",
      ),
    )
    .addOption(field("--tenants <n>", "serve requests to this many copies of the script"))
    .addOption(field("--metrics <start,tail>", "also measure cold starts, or p50 and p99"))
    .addOption(field("--scoring <paired|official>", "in lockstep, or as the suite does"))
    .addOption(field("--blocks <n>", "stop after this many passes in all"))
    .addOption(field("--budget <time>", "stop within this time in all, such as 10m"))
    .addOption(field("--precision <percent>", "stop when the intervals are this narrow"))
    .addOption(field("--core <alone|shared>", "aim at this state of the core"))
    .option("--sibling <idle|command>", "keep the core's other hardware thread idle, or load it")
    .option("--per-boot", "count each boot's blocks afresh, for comparing kernels")
    .addOption(limitOption())
    .addOption(field("--seed <n>", "decides the random orders (default: 1)"))
    .addOption(field("--timeout <seconds>", "the wait that counts as a hang (default: 300)"))
    .option("--hosts <file>", "run the whole study on each of these hosts")
    .option("--dry-run", "print the command lines and the expected time");
