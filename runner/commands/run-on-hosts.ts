import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { analyse } from "../analyse/results.js";
import { requireLinux } from "../build/system-packages.js";
import { type Outcome, follow } from "../fleet/follow.js";
import { readHosts } from "../fleet/hosts-file.js";
import { type Order, addPart, makeKit } from "../fleet/order.js";
import { RemoteRun } from "../fleet/remote-run.js";
import { type StudyFields, findStudy } from "../plan/study.js";
import { readAllRecords, recordFilesIn } from "../records/folder.js";
import {
  type FleetHost,
  type Roster,
  folderOfHost,
  hostsIn,
  readRoster,
  writeRoster,
} from "../records/roster.js";
import { listOf } from "../report/phrases.js";
import { commandLine } from "../support/commands.js";
import { BadInput, Failure, Stopped, exitStatus } from "../support/errors.js";
import { hashOf } from "../support/hash.js";
import { withLock } from "../support/lock.js";
import { splitOnce } from "../support/names.js";
import { say } from "../support/progress.js";
import { applyLimit, present, requireNoFailure } from "./conclude.js";
import { type RunOptions, repeatableArguments, run } from "./run.js";

/** These may change between runs in one folder. */
const mutable = ["blocks", "budget", "precision", "max-overhead", "timeout", "summary", "version"];

function subjectOf(name: string, part: StudyFields): Roster["parts"][number] {
  const fixed = Object.entries(part).filter(
    ([key, value]) => !mutable.includes(key) && value !== undefined,
  );
  return { study: name, ...Object.fromEntries(fixed.sort(([a], [b]) => (a < b ? -1 : 1))) };
}

/** A path in the subject holds the hash of its file, so a changed engine or script shows too. */
function enrol(folder: string, parts: Roster["parts"], hosts: FleetHost[]): Roster {
  const earlier = readRoster(folder);
  if (!earlier && recordFilesIn(folder).length > 0) {
    throw new BadInput(
      `${folder} holds a study that was run without --hosts. Give --out another folder.`,
    );
  }
  if (earlier && hashOf(earlier.parts) !== hashOf(parts)) {
    const keys = new Set([...earlier.parts, ...parts].flatMap(Object.keys));
    const valuesOf = (some: Roster["parts"], key: string): string =>
      hashOf(some.map((part) => part[key]));
    const changed = [...keys].filter(
      (key) => valuesOf(earlier.parts, key) !== valuesOf(parts, key),
    );
    throw new BadInput(
      `${folder} holds a study that differs in its ${listOf(changed)}. Give --out another folder.`,
    );
  }
  // One that has left the hosts file keeps its label, if it gave anything.
  const retired = (earlier?.hosts ?? []).filter(
    (host) =>
      !hosts.some(({ key }) => key === host.key) &&
      recordFilesIn(folderOfHost(folder, host)).length > 0,
  );
  const roster = {
    version: 1 as const,
    id: earlier?.id ?? randomBytes(5).toString("hex"),
    parts,
    hosts: [...hosts, ...retired],
  };
  writeRoster(folder, roster);
  return roster;
}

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
  const records = readAllRecords(folder);
  const results = analyse(records);
  const unwritten = await present(results, folder, hostsIn(folder, records));
  if (unwritten) throw unwritten;
  requireFinished(hosts, outcomes);
  requireNoFailure(results);
  if (study["max-overhead"] !== undefined) applyLimit(study["max-overhead"], results);
}
