#!/usr/bin/env node
// The command line. Each command is loaded on demand, so that none waits for another's libraries.

import { Command } from "commander";
import { names, oneOf, refuseSecondValues, repeated } from "./commands/options.js";
import { hideOptionsOfRun, limitOption, withStudyOptions } from "./commands/study-options.js";
import { runProgram } from "./commands/terminal.js";
import { units } from "./report/view.js";
import { withoutCredentials } from "./system/urls.js";

const lazily =
  <Args extends unknown[]>(load: () => Promise<(...args: Args) => void | Promise<void>>) =>
  async (...args: Args): Promise<void> =>
    (await load())(...args);

const program = new Command("spectax")
  .description("Measures what Spectre mitigations cost JavaScript. With no arguments, it runs.")
  .option("-V, --version", "print the version, and the commit")
  .configureOutput({ outputError: (text, write) => write(withoutCredentials(text)) })
  .exitOverride();

withStudyOptions(program.command("run").description("measure a study, or resume it"))
  .option("--out <dir>", "the results folder (default: one under results/)")
  .action(lazily(async () => (await import("./commands/run.js")).run));

hideOptionsOfRun(
  withStudyOptions(
    program.command("profile").description("show which functions pay the added time"),
  ),
)
  .option("--out <dir>", "the folder for its page and profiles (default: one under profiles/)")
  .option("--code <function>", "print its machine code, off and on; a name, or FILE:LINE")
  .option(
    "--format <text|json|html>",
    "what to print",
    oneOf("format", ["text", "json", "html"]),
    "text",
  )
  .action(lazily(async () => (await import("./commands/profile.js")).profile));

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
  .addOption(limitOption())
  .option("--published", "show the published figures beside the measured ones")
  .option("--anonymise", "remove host names, user names and paths")
  .option("--hosts <file>", "label the hosts, and name those that are missing")
  .option(
    "--out <path>",
    "a file in place of standard output, or for svg a folder (default: figures)",
  )
  .action(lazily(async () => (await import("./commands/report.js")).report));

program
  .command("pack")
  .description("copy results folders' records into one folder, compressed, for sharing")
  .argument("<dir...>")
  .requiredOption("--out <dir>", "the folder to add them to")
  .option("--anonymise", "remove host names, user names and paths")
  .option("--hosts <file>", "label the hosts")
  .action(lazily(async () => (await import("./commands/pack.js")).pack));

program
  .command("status")
  .description("show each host's blocks, precision and time left")
  .argument("[dir...]", "results folders (default: all under results/)")
  .option("--json", "print JSON")
  .action(lazily(async () => (await import("./commands/status.js")).status));

program
  .command("stop")
  .description("stop a study on its hosts, so that the same run resumes it")
  .argument("<dir>", "its results folder")
  .action(lazily(async () => (await import("./commands/stop.js")).stop));

program
  .command("verify")
  .description("prove that each mitigation is in force when on, and not when off")
  .argument("[study]", "a ready-made study or a study file, whose arms are proved")
  .option("--engine <name[=path]>", "the engine, and a binary to use for it (default: d8)")
  .option("--mitigation <a,b>", "the mitigations (default: the study's, or else all)", names)
  .option("--hold <a,b>", "keep these on in every arm, the baseline included", names)
  .option("--json", "print JSON")
  .action(lazily(async () => (await import("./commands/verify.js")).verify));

program
  .command("doctor")
  .description("show the engines, what they can toggle, and what would spoil a measurement")
  .option("--engine <name[=path]>", "one engine, and a binary to use for it")
  .option("--hosts <file>", "one table of these hosts, with their differences marked")
  .option("--json", "print JSON")
  .action(lazily(async () => (await import("./commands/doctor.js")).doctor));

// Listed for the help alone: its arguments are d8's, so they bypass the parser.
const shell = program.command("d8").description("run the patched shell").argument("[args...]");

program
  .command("build")
  .description("build the patched d8 if need be, and print its path")
  .argument("[variant]", "no-sandbox makes the second build that v8-sandbox needs")
  .action(lazily(async () => (await import("./commands/build.js")).build));

program
  .command("list")
  .description("list the studies, engines, mitigations, sets, networks and suites")
  .action(lazily(async () => (await import("./commands/list.js")).list));

refuseSecondValues(program);

await runProgram(async () => {
  const [first = "run", ...rest] = process.argv.slice(2);
  if (first === shell.name()) {
    process.exitCode = await (await import("./commands/d8.js")).d8(rest);
    return;
  }
  if (["-V", "--version"].includes(first)) {
    const { describeVersion, ownVersion } = await import("./system/version.js");
    return console.log(describeVersion(ownVersion()));
  }
  const isOptionOfRun = first.startsWith("--") && first !== "--help";
  await program.parseAsync([...(isOptionOfRun ? ["run"] : []), first, ...rest], { from: "user" });
});
