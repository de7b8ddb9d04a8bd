import { greatest, groups } from "d3-array";
import { cpuNameOf, machineFor } from "../analyse/machines.js";
import { engineKinds } from "../engines/index.js";
import { type Visit, examineHosts } from "../fleet/examine-hosts.js";
import { readHosts } from "../fleet/hosts-file.js";
import { shortKernelOf } from "../records/kernel.js";
import { lineOf } from "../report/warnings.js";
import type { Examination } from "../run/examine.js";
import { exitStatus } from "../system/errors.js";
import { alignColumns, listOf, printable } from "../system/text.js";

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
  const starred = markDifferences(seen.map(({ found }) => factsOf(found)));
  const rows = seen.map(({ host, found }, n) => {
    const machine = machineFor({ ...found.host, given: host.given });
    return [host.title, cpuNameOf(machine), ...Object.values(starred[n] ?? {})];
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
    alignColumns([["Host", "CPU", ...Object.keys(starred[0] ?? {})], ...rows]),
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
  const engines = options.engine ? [options.engine] : Object.keys(engineKinds);
  const visits = await examineHosts(readHosts(file), engines);
  if (visits.some(({ problem }) => problem)) process.exitCode = exitStatus.failed;
  const asData = visits.map(({ host, found, problem = null }) => ({
    title: host.title,
    problem,
    ...found,
  }));
  console.log(options.json ? JSON.stringify({ hosts: asData }, null, 2) : describeVisits(visits));
}
