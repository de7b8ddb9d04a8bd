#!/usr/bin/env node
// The command line. Each command is loaded on demand, so that none waits for another's libraries.

import { Command, Option } from "commander";
import { runProgram } from "./commands/exit.js";
import { checked, names, repeated } from "./commands/options.js";
import type { PackOptions } from "./commands/pack.js";
import type { ReportOptions } from "./commands/report.js";
import type { RunOptions } from "./commands/run.js";
import type { VerifyOptions } from "./commands/verify.js";
import { units } from "./report/view.js";
import { designs } from "./study/designs.js";
import { scorings } from "./study/plan.js";
import { usualEngine } from "./study/study.js";
import { checkFigurePattern } from "./study/study-schema.js";
import { coreStates } from "./system/core-states.js";
import { resolveName } from "./system/names.js";
import {
  parseDuration,
  parsePercentage,
  parseSeconds,
  wholeNumberFrom,
} from "./system/quantities.js";

const program = new Command("spectax")
  .description("Measures what Spectre mitigations cost JavaScript. With no arguments, it runs.")
  .exitOverride();

/** As commander spells the options of `run`, and as a study file does. */
const fieldNames: Record<string, string> = {
  mitigation: "mitigations",
  maxOverhead: "max-overhead",
  perBoot: "per-boot",
  timeFigure: "time-figure",
  rateFigure: "rate-figure",
};
const oneOf = (kind: string, valid: readonly string[]): ((text: string) => string) =>
  checked((text) => resolveName(kind, text, valid));
const figure = (name: string, what: string): Option =>
  new Option(
    `--${name}-figure <regexp>`,
    `measure the command by ${what} that it prints`,
  ).argParser(checked(checkFigurePattern));

program
  .command("run")
  .description("measure a study, or resume it")
  .argument("[study]", "a ready-made study or a study file, which the options override")
  .option("--engine <name[=path]>", "the engine, and a binary to use for it")
  .option("--mitigation <a,b>", "the mitigations, or sets of them", names)
  .option(`--design <${designs.join("|")}>`, "how they are combined", oneOf("design", designs))
  .option("--suite <name[:test,test]>", "a suite, or some of its tests")
  .option("--source <dir|url>", "where the suite's files come from, or your own pages")
  .addOption(new Option("--script <file>", "your own code, in place of a suite").conflicts("suite"))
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
  .option("--out <dir>", "the results folder (default: one under results/)")
  .option("--dry-run", "print the command lines and the expected time")
  .action(
    async (
      study: string | undefined,
      { out, dryRun, hosts, ...rest }: Omit<RunOptions, "fields">,
    ) => {
      const given = Object.entries(rest).map(([key, value]) => [fieldNames[key] ?? key, value]);
      const fields = Object.fromEntries(given) as RunOptions["fields"];
      await (await import("./commands/run.js")).run(study, { fields, out, dryRun, hosts });
    },
  );

program
  .command("report")
  .description("make a report from results folders")
  .argument("<dir...>")
  .option("--format <text|json|csv|blocks|md|html|svg|tex>", "the format", "text")
  .option(
    "--unit <overhead|score>",
    "overhead, or score decrease",
    oneOf("unit", units),
    "overhead",
  )
  .option("--study <a,b>", "keep only these studies", repeated)
  .option("--engine <a,b>", "keep only these engines", repeated)
  .option("--suite <name[:test,test]>", "keep only these suites, or some of their tests", repeated)
  .option("--mitigation <a,b>", "keep only these mitigations", repeated)
  .option("--published", "show the published figures beside the measured ones")
  .option("--anonymise", "remove host names, user names and paths")
  .option("--hosts <file>", "label the hosts, and name those that are missing")
  .option(
    "--out <path>",
    "a file in place of standard output, or for svg a folder (default: figures)",
  )
  .action(async (folders: string[], options: ReportOptions) => {
    await (await import("./commands/report.js")).report(folders, options);
  });

program
  .command("pack")
  .description("copy results folders' records into one folder, compressed, for sharing")
  .argument("<dir...>")
  .requiredOption("--out <dir>", "the folder to add them to")
  .option("--anonymise", "remove host names, user names and paths")
  .option("--hosts <file>", "label the hosts")
  .action(async (folders: string[], options: PackOptions) => {
    (await import("./commands/pack.js")).pack(folders, options);
  });

program
  .command("status")
  .description("show each host's blocks, precision and time left")
  .argument("[dir...]", "results folders (default: all under results/)")
  .option("--json", "print JSON")
  .action(async (folders: string[], options: { json?: boolean }) => {
    await (await import("./commands/status.js")).status(folders, options);
  });

program
  .command("stop")
  .description("stop a study on its hosts, so that the same run resumes it")
  .argument("<dir>", "its results folder")
  .action(async (folder: string) => (await import("./commands/stop.js")).stop(folder));

program
  .command("verify")
  .description("prove that each mitigation is in force when on, and not when off")
  .option("--engine <name[=path]>", "the engine, and a binary to use for it", usualEngine)
  .option("--mitigation <a,b>", "the mitigations (default: all)", names)
  .option("--json", "print JSON")
  .action(async (options: VerifyOptions) => {
    await (await import("./commands/verify.js")).verify(options);
  });

program
  .command("doctor")
  .description("show the engines, what they can toggle, and what would spoil a measurement")
  .option("--engine <name[=path]>", "one engine, and a binary to use for it")
  .option("--hosts <file>", "one table of these hosts, with their differences marked")
  .option("--json", "print JSON")
  .action(async ({ hosts, ...options }: { engine?: string; hosts?: string; json?: boolean }) => {
    if (hosts === undefined) await (await import("./commands/doctor.js")).doctor(options);
    else await (await import("./commands/doctor-of-hosts.js")).doctorOfHosts(hosts, options);
  });

// Listed for the help alone: its arguments are d8's, so they bypass the parser.
const shell = program.command("d8").description("run the patched shell").argument("[args...]");

program
  .command("build")
  .description("build the patched d8 if need be, and print its path")
  .argument("[variant]", "no-sandbox makes the second build that v8-sandbox needs")
  .action(async (variant?: string) => (await import("./commands/build.js")).build(variant));

program
  .command("list")
  .description("list the studies, engines, mitigations, sets and suites")
  .action(async () => (await import("./commands/list.js")).list());

await runProgram(async () => {
  const [first = "run", ...rest] = process.argv.slice(2);
  if (first === shell.name()) {
    process.exitCode = await (await import("./commands/d8.js")).d8(rest);
    return;
  }
  const isOptionOfRun = first.startsWith("--") && first !== "--help";
  await program.parseAsync([...(isOptionOfRun ? ["run"] : []), first, ...rest], { from: "user" });
});
