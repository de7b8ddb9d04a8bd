import { join } from "node:path";
import { analyse } from "../analyse/results.js";
import { requireLinux } from "../system/tools/system-packages.js";
import { enrol, subjectOf } from "./enrol.js";
import { type Outcome, follow } from "./follow.js";
import { readHosts } from "./hosts-file.js";
import { type Order, addPart, makeKit } from "./assignment.js";
import { RemoteRun } from "./remote-run.js";
import { type StudyFields, findStudy } from "../study/study-file.js";
import { readAllRecords } from "../records/folder.js";
import { labelled } from "../records/labels.js";
import type { FleetHost } from "../records/roster.js";
import { commandLine } from "../system/programs.js";
import { BadInput, Failure, Stopped, exitStatus } from "../system/errors.js";
import { hashOf } from "../system/hash.js";
import { withLock } from "../system/lock.js";
import { splitOnce } from "../system/names.js";
import { say } from "../system/progress.js";
import { listOf } from "../system/text.js";
import { applyLimit, present, requireNoFailure } from "../run/conclude.js";
import { type RunOptions, repeatableArguments, run } from "../commands/run.js";

function withBrowserOf({ browsers }: FleetHost, part: StudyFields): StudyFields {
  const name = splitOnce(part.engine ?? "", "=")[0]
    .trim()
    .toLowerCase();
  return browsers[name] === undefined ? part : { ...part, engine: `${name}=${browsers[name]}` };
}

function requireFinished(hosts: FleetHost[], outcomes: Outcome[]): void {
  const titlesOf = (...states: Outcome["state"][]): string =>
    listOf(
      hosts
        .filter((_, n) => states.some((state) => state === outcomes[n]?.state))
        .map(({ title }) => title),
    );
  if (titlesOf("failed")) throw new Failure(`the study failed on ${titlesOf("failed")}`);
  const unfinished = titlesOf("stopped", "unreachable");
  if (unfinished) throw new Stopped("the study", `it is unfinished on ${unfinished}`);
}

export async function runOnHosts(
  given: string,
  options: RunOptions & { hosts: string },
): Promise<void> {
  const study = findStudy(given, options.fields);
  const hosts = readHosts(options.hosts);
  requireLinux();
  if (options.dryRun) {
    console.log(
      `# Each of ${hosts.length} hosts would run the arms that it can toggle. These are this one's.`,
    );
    return run(given, options);
  }

  const kit = await makeKit();
  const parts: StudyFields[] = [];
  for (const part of study.parts ?? [study]) parts.push(await addPart(kit.bundle, part));
  const subject = parts.map((part) => subjectOf(study.name, part));
  const folder =
    options.out ?? join("results", `${study.name}-${hashOf(subject).slice(0, 10)}-hosts`);
  const orderFor = (host: FleetHost): Order => ({
    arch: process.arch,
    task: "run",
    name: study.name,
    parts: parts.map((part) => withBrowserOf(host, part)),
    wereNamed: "mitigations" in options.fields,
    arguments: repeatableArguments(),
  });
  const refuse = (): never => {
    throw new BadInput(`another spectax is collecting in ${folder}`);
  };
  const detach = (): never => {
    say(
      `The hosts go on. The same command reattaches, and \`${commandLine(["spectax", "stop", folder])}\` stops them.`,
    );
    process.exit(exitStatus.stopped);
  };

  const outcomes = await withLock(join(folder, ".lock"), refuse, () => {
    const { id } = enrol(folder, subject, hosts);
    say(`Collecting in ${folder}`);
    // One for each connection that is open.
    process
      .setMaxListeners(hosts.length + 10)
      .on("SIGINT", detach)
      .on("SIGTERM", detach);
    const isPerBoot = study["per-boot"] === true;
    return Promise.all(
      hosts.map((host) => follow(new RemoteRun(host, folder, id), kit, orderFor(host), isPerBoot)),
    );
  });
  const { records, missing } = labelled(readAllRecords(folder), [folder]);
  const results = analyse(records);
  const unwritten = await present(results, folder, missing);
  if (unwritten) throw unwritten;
  requireFinished(hosts, outcomes);
  requireNoFailure(results);
  if (study["max-overhead"] !== undefined) applyLimit(study["max-overhead"], results, study.core);
}
