#!/usr/bin/env node
// The command line. Each command is loaded on demand, so that none waits for another's libraries.

import { Command, Option } from "commander";
import type { RunOptions } from "./commands/run.js";
import type { VerifyOptions } from "./commands/verify.js";
import { runProgram } from "./support/exit.js";
import { names, wholeNumberFrom } from "./support/options.js";

const program = new Command("spectax")
  .description("Measures what Spectre mitigations cost JavaScript. With no arguments, it runs.")
  .exitOverride();

program
  .command("run")
  .description("measure a study, or resume it")
  .argument("[study]", "a ready-made study, which the options override", "default")
  .option("--engine <name[=path]>", "the engine, and a binary to use for it")
  .option("--mitigation <a,b>", "the mitigations, or sets of them", names)
  .option("--design <alone|ladder>", "each against the baseline, or on top of those before it")
  .option("--suite <name[:test,test]>", "a suite, or some of its tests")
  .addOption(new Option("--script <file>", "your own code, in place of a suite").conflicts("suite"))
  .option("--scoring <paired|official>", "in lockstep, or by the suite's own driver", "paired")
  .option("--blocks <n>", "how many passes to make in all", wholeNumberFrom(1))
  .option("--seed <n>", "decides the random orders", wholeNumberFrom(0), 1)
  .option("--timeout <seconds>", "the silence that counts as a hang", wholeNumberFrom(1), 300)
  .option("--out <dir>", "the results folder (default: one under results/)")
  .action(async (study: string, options: RunOptions) => {
    await (await import("./commands/run.js")).run(study, options);
  });

program
  .command("report")
  .description("make a report from results folders")
  .argument("<dir...>")
  .option("--format <text|json|html>", "the format", "text")
  .option("--out <path>", "a file to write, in place of standard output")
  .action(async (folders: string[], options: { format: string; out?: string }) => {
    await (await import("./commands/report.js")).report(folders, options);
  });

program
  .command("verify")
  .description("prove that each mitigation is in force when on, and not when off")
  .option("--engine <name[=path]>", "the engine, and a binary to use for it", "d8")
  .option("--mitigation <a,b>", "the mitigations (default: all)", names)
  .option("--json", "print JSON")
  .action(async (options: VerifyOptions) => {
    await (await import("./commands/verify.js")).verify(options);
  });

// Listed for the help alone: its arguments are d8's, so they bypass the parser.
program.command("d8").description("run the patched shell").argument("[args...]");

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
  if (first === "d8") {
    process.exitCode = await (await import("./commands/d8.js")).d8(rest);
    return;
  }
  const isOptionOfRun = first.startsWith("--") && first !== "--help";
  await program.parseAsync([...(isOptionOfRun ? ["run"] : []), first, ...rest], { from: "user" });
});
