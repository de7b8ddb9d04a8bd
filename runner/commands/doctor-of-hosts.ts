import { difference, group, groups, sort } from "d3-array";
import { cpuNameOf, machineFor } from "../analyse/machines.js";
import { hostControls } from "../fleet/assignment.js";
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
    ...Object.fromEntries(hostControls.map((name) => [name, canToggle(name)])),
    Hazards: hazards.map(({ name }) => name).join(", ") || "none",
  };
}

/** A value is marked unless more hosts have it than any other. */
export function markDifferences(rows: Record<string, string>[]): Record<string, string>[] {
  const marked = structuredClone(rows);
  for (const column of Object.keys(rows[0] ?? {})) {
    const alike = group(marked, (row) => row[column]).values();
    const [commonest = [], next] = sort(alike, ({ length }) => -length);
    const usual = commonest.length === next?.length ? [] : commonest;
    for (const row of difference(marked, usual)) row[column] += " *";
  }
  return marked;
}

function describeVisits(visits: Visit[]): string {
  const seen = visits.flatMap(({ host, found }) => (found ? { host, found } : []));
  const starred = markDifferences(seen.map(({ found }) => factsOf(found)));
  const rows = seen.map(({ host, found }, n) => {
    const machine = machineFor({ ...found.host, given: host.given });
    return [host.title, cpuNameOf(machine), ...Object.values(starred[n] ?? {})];
  });
  const table = alignColumns([["Host", "CPU", ...Object.keys(starred[0] ?? {})], ...rows]);
  const lines = seen.length > 0 ? [table] : [];
  if (seen.length > 1) lines.push("* differs from the other hosts");
  for (const { host, problem } of visits) if (problem) lines.push(`- ${host.title}: ${problem}`);
  for (const [, same] of groups(seen, ({ found }) => found.host.id)) {
    const titles = listOf(same.map(({ host }) => host.title));
    if (same.length > 1) lines.push(`- ${titles} are one machine, and are reported as one.`);
  }
  for (const { host, found } of seen) {
    const problems = found.engines.flatMap(({ problem }) => problem ?? []);
    for (const text of [...problems, ...found.hazards.map(lineOf)])
      lines.push(`- ${host.title}: ${text}`);
  }
  return printable(lines.join("\n"));
}

export async function doctorOfHosts(file: string, engines: string[], json = false): Promise<void> {
  const visits = await examineHosts(readHosts(file), engines);
  if (visits.some(({ problem }) => problem)) process.exitCode = exitStatus.failed;
  const asData = visits.map(({ host, found, problem = null }) => ({
    title: host.title,
    problem,
    ...found,
  }));
  console.log(json ? JSON.stringify({ hosts: asData }, null, 2) : describeVisits(visits));
}
