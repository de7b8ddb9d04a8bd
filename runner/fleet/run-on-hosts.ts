import { join } from "node:path";
import { analyse } from "../analyse/results.js";
import { readAllRecords } from "../records/folder.js";
import { labelled } from "../records/labels.js";
import type { FleetHost } from "../records/roster.js";
import { type Conclusion, type Measured, conclude } from "../run/conclude.js";
import type { Study } from "../study/study.js";
import type { StudyFields } from "../study/study-schema.js";
import { BadInput, Failure, Stopped, messageOf } from "../system/errors.js";
import { hashOf } from "../system/hash.js";
import { withLock } from "../system/lock.js";
import { splitOnce } from "../system/names.js";
import { requireLinux } from "../system/platform.js";
import { currentTask, fromTaskFolder, namingStop, say } from "../system/task.js";
import { commandLine, listOf } from "../system/text.js";
import { ownVersion } from "../system/version.js";
import { type Assignment, addPart } from "./assignment.js";
import { enrol, subjectOf } from "./enrol.js";
import { type Outcome, describeOutcome, follow, outcomeOfError } from "./follow.js";
import { makeKit } from "./kit.js";
import { RemoteRun } from "./remote-run.js";

function withBrowserOf({ browsers }: FleetHost, part: StudyFields): StudyFields {
  const name = splitOnce(part.engine ?? "", "=")[0]
    .trim()
    .toLowerCase();
  return browsers[name] === undefined ? part : { ...part, engine: `${name}=${browsers[name]}` };
}

type HostOutcome = Outcome & { title: string };

function shortfallOf(outcomes: HostOutcome[]): Failure | undefined {
  const titlesOf = (...states: Outcome["state"][]): string =>
    listOf(outcomes.filter(({ state }) => states.includes(state)).map(({ title }) => title));
  if (titlesOf("failed")) return new Failure(`the study failed on ${titlesOf("failed")}`);
  const unfinished = titlesOf("stopped", "unreachable");
  return unfinished ? new Stopped("the study", `it is unfinished on ${unfinished}`) : undefined;
}

async function collect(study: Study, hosts: FleetHost[], out?: string): Promise<Measured> {
  requireLinux();
  const kit = await makeKit();
  const parts: StudyFields[] = [];
  for (const part of study.parts) parts.push(await addPart(kit.bundle, part));
  const subject = parts.map((part) => subjectOf(study.name, part));
  const folder =
    out ?? fromTaskFolder(join("results", `${study.name}-${hashOf(subject).slice(0, 10)}-hosts`));
  const spectax = ownVersion();
  const assignmentFor = (host: FleetHost): Assignment => ({
    arch: process.arch,
    task: "run",
    name: study.name,
    parts: parts.map((part) => withBrowserOf(host, part)),
    wereNamed: study.wereNamed,
    arguments: study.arguments,
    spectax,
  });
  const refuse = (): never => {
    throw new BadInput(`another spectax is collecting in ${folder}`);
  };

  const outcomes = await withLock(join(folder, ".lock"), refuse, async () => {
    const { id } = enrol(folder, subject, hosts);
    say(`Collecting in ${folder}`);
    const isPerBoot = study.parts.some(({ stop }) => stop.perBoot);
    const following = hosts.map(async (host): Promise<HostOutcome> => {
      try {
        const run = new RemoteRun(host, folder, id);
        const outcome = await follow(run, kit, assignmentFor(host), isPerBoot).catch(
          outcomeOfError,
        );
        say(`${host.title}: ${describeOutcome(outcome)}`);
        return { ...outcome, title: host.title };
      } catch (error) {
        // The others may go on for hours before this is thrown.
        if (!currentTask().signal?.aborted) say(`${host.title}: ${messageOf(error)}`);
        throw error;
      }
    });
    // No connection may outlive the lock, or the call.
    await Promise.allSettled(following);
    if (!currentTask().signal?.aborted) return Promise.all(following);
    const stop = commandLine(["spectax", "stop", folder]);
    say(`The hosts go on. The same command reattaches, and \`${stop}\` stops them.`);
    throw new Stopped("the collecting");
  });
  const { records, missing } = labelled(readAllRecords(folder), [folder]);
  const results = analyse(records);
  return { folder, results, own: results, missing, unfinished: shortfallOf(outcomes) };
}

export const runOnHosts = (study: Study, hosts: FleetHost[], out?: string): Promise<Conclusion> =>
  namingStop("the study", async () => conclude(await collect(study, hosts, out), study.limit));
