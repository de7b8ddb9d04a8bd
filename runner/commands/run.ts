import { dirname, relative } from "node:path";
import { optionsOf } from "../fleet/ssh.js";
import { shownArguments } from "../records/credentials.js";
import type { FleetHost } from "../records/roster.js";
import { renderEnding } from "../report/ending.js";
import { viewOf } from "../report/index.js";
import type { Conclusion } from "../run/conclude.js";
import { dryRun } from "../run/dry-run.js";
import { LimitNotMet } from "../run/limit.js";
import { requireRoomForPage } from "../run/outputs.js";
import { prepareJobs } from "../run/prepare.js";
import { runHere } from "../run/run.js";
import type { Study } from "../study/study.js";
import { findStudy } from "../study/study-file.js";
import { commandLine } from "../system/text.js";
import { hostsIn } from "./options.js";
import { type RunOptions, fieldsOf } from "./study-options.js";
import { interruptibly } from "./terminal.js";

/** The arguments that another person could repeat the study with. */
function repeatableArguments(): string[] {
  const given = process.argv
    .slice(2)
    .filter((word, n, all) => !/^--out(=|$)/.test(word) && all[n - 1] !== "--out");
  return shownArguments(given[0] === "run" ? given : ["run", ...given]);
}

/** Prints what was measured, and then throws what fell short. */
export function present(conclusion: Conclusion): void {
  const { results, missing, page, verdict, shortfall } = conclusion;
  process.stdout.write(`\n${renderEnding(viewOf(results, { missing }), process.stdout.columns)}`);
  if (page) {
    const report = commandLine(["spectax", "report", relative(".", dirname(page)) || "."]);
    console.log(`\nMore tables: ${report}\nReport: ${page}`);
  }
  if (verdict) console.log(verdict);
  if (shortfall instanceof LimitNotMet) process.exitCode = shortfall.status;
  else if (shortfall) throw shortfall;
}

async function printDryRun(study: Study, hosts: FleetHost[], out?: string): Promise<void> {
  if (hosts.length > 0) {
    console.log(
      "# Each host would run the arms that it can switch. The commands below are for this machine.",
    );
    for (const host of hosts) {
      const { title, ssh, slurm } = host;
      const login = ssh ? ["ssh", ...optionsOf(host), ssh] : [];
      const route = [...login, ...(slurm ? ["sbatch", ...slurm] : [])];
      console.log(`# Host ${title}: ${commandLine(route)}`);
    }
  }
  const intent = { isDryRun: true, isForHosts: hosts.length > 0 };
  console.log((await dryRun(() => prepareJobs(study, intent), out)).join("\n"));
}

export async function run(given: string | undefined, options: RunOptions): Promise<void> {
  const { out } = options;
  const study = { ...findStudy(given, fieldsOf(options)), arguments: repeatableArguments() };
  const hosts = await hostsIn(options.hosts);
  if (options.dryRun) return printDryRun(study, hosts, out);
  if (out !== undefined) requireRoomForPage(out);
  const measure = async (): Promise<Conclusion> =>
    hosts.length === 0
      ? runHere(study, out)
      : (await import("../fleet/run-on-hosts.js")).runOnHosts(study, hosts, out);
  present(await interruptibly("the study", measure));
}
