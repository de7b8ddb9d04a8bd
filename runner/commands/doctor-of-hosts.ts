import { randomBytes } from "node:crypto";
import { greatest, groups } from "d3-array";
import { cpuNameOf, machineFor } from "../analyse/machines.js";
import { engines, findEngine, parseEngine } from "../engines/index.js";
import { describeOutcome, outcomeOfError } from "../fleet/follow.js";
import { readHosts } from "../fleet/hosts-file.js";
import { type Kit, addShell, makeKit } from "../fleet/assignment.js";
import { RemoteRun } from "../fleet/remote-run.js";
import { lineOf } from "../report/warnings.js";
import { shortKernelOf } from "../records/kernel.js";
import type { FleetHost } from "../records/roster.js";
import { exitStatus } from "../system/errors.js";
import { alignColumns, listOf, printable } from "../system/text.js";
import type { Examination } from "./doctor.js";

type Visit = { host: FleetHost } & (
  { found: Examination; problem?: undefined } | { problem: string; found?: undefined }
);

/** The shells that are here travel, as they would with a study. The browsers are each host's own. */
async function selectionsFor(kit: Kit, asked: string[]): Promise<string[]> {
  const selections = [];
  for (const selection of asked) {
    const { name } = parseEngine(selection);
    const shell =
      engines[name]?.isBrowser || selection === "node" ? undefined : await findEngine(selection);
    selections.push(shell ? `${name}=${await addShell(kit.bundle, shell)}` : selection);
  }
  return selections;
}

function factsOf({ host, engines: found, hazards }: Examination): Record<string, string> {
  const toggles = found.flatMap(({ mitigations }) => mitigations);
  const canToggle = (name: string): string =>
    toggles.some((each) => each.name === name && !each.obstacle) ? "yes" : "no";
  const versions = found.map(({ name, version, problem }): [string, string] => [
    name,
    problem ? "broken" : (version?.split(" ")[0] ?? "none"),
  ]);
  return {
    CPUs: String(host.cpu.count),
    Kernel: shortKernelOf(host),
    SMT: host.smt ?? "n/a",
    Governor: host.governor ?? "n/a",
    Hypervisor: host.hypervisor ?? "none",
    ...Object.fromEntries(versions),
    ssbd: canToggle("ssbd"),
    stibp: canToggle("stibp"),
    Hazards: hazards.map(({ name }) => name).join(", ") || "none",
  };
}

/** A value is marked unless more hosts have it than any other. */
export function markDifferences(rows: Record<string, string>[]): Record<string, string>[] {
  const usualOf = (column: string): string | undefined => {
    const counts = groups(rows, (row) => row[column]).map(([value, { length }]) => ({
      value,
      length,
    }));
    const most = greatest(counts, ({ length }) => length);
    return counts.filter(({ length }) => length === most?.length).length > 1
      ? undefined
      : most?.value;
  };
  const usual = new Map(Object.keys(rows[0] ?? {}).map((column) => [column, usualOf(column)]));
  return rows.map((row) =>
    Object.fromEntries(
      Object.entries(row).map(([column, value]) => [
        column,
        value === usual.get(column) ? value : `${value} *`,
      ]),
    ),
  );
}

function describeVisits(visits: Visit[]): string {
  const seen = visits.flatMap(({ host, found }) => (found ? { host, found } : []));
  const marked = markDifferences(seen.map(({ found }) => factsOf(found)));
  const rows = seen.map(({ host, found }, n) => {
    const machine = machineFor({ ...found.host, given: host.given });
    return [host.title, cpuNameOf(machine), ...Object.values(marked[n] ?? {})];
  });
  const remarks = [
    ...visits.flatMap(({ host, problem }) => (problem ? `${host.title}: ${problem}` : [])),
    ...groups(seen, ({ found }) => found.host.id)
      .filter(([, same]) => same.length > 1)
      .map(
        ([, same]) =>
          `${listOf(same.map(({ host }) => host.title))} are one machine, and are reported as one.`,
      ),
    ...seen.flatMap(({ host, found }) =>
      [...found.engines.flatMap(({ problem }) => problem ?? []), ...found.hazards.map(lineOf)].map(
        (text) => `${host.title}: ${text}`,
      ),
    ),
  ];
  const table = [
    alignColumns([["Host", "CPU", ...Object.keys(marked[0] ?? {})], ...rows]),
    "* differs from the other hosts",
  ];
  return printable(
    [...(seen.length > 0 ? table : []), ...remarks.map((remark) => `- ${remark}`)].join("\n"),
  );
}

export async function doctorOfHosts(
  file: string,
  options: { engine?: string; json?: boolean },
): Promise<void> {
  const hosts = readHosts(file);
  const kit = await makeKit();
  const selections = await selectionsFor(
    kit,
    options.engine ? [options.engine] : Object.keys(engines),
  );
  const id = `doctor${randomBytes(4).toString("hex")}`;
  process.setMaxListeners(hosts.length + 10);
  const visit = async (host: FleetHost): Promise<Visit> => {
    const own = selections.map((each) =>
      host.browsers[each] ? `${each}=${host.browsers[each]}` : each,
    );
    try {
      const order = { arch: process.arch, task: "examine" as const, engines: own };
      return {
        host,
        found: (await new RemoteRun(host, ".", id).examine(kit, order)) as Examination,
      };
    } catch (error) {
      process.exitCode = exitStatus.failed;
      return { host, problem: describeOutcome(outcomeOfError(error)) };
    }
  };
  const visits = await Promise.all(hosts.map(visit));
  const asData = visits.map(({ host, found, problem = null }) => ({
    title: host.title,
    problem,
    ...found,
  }));
  console.log(options.json ? JSON.stringify({ hosts: asData }, null, 2) : describeVisits(visits));
}
