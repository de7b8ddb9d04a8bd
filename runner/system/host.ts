import { existsSync, readdirSync } from "node:fs";
import { cpus, hostname, release, version } from "node:os";
import { join } from "node:path";
import { allowedCpus, cpuFolder, hybridKindOf } from "./cpus.js";
import { fieldOf, readIfPossible } from "./files.js";
import { hashOf } from "./hash.js";
import type { HostFacts } from "./host-facts.js";
import { attempt } from "./programs.js";

function readVulnerabilities(): HostFacts["vulnerabilities"] {
  const folder = join(cpuFolder, "vulnerabilities");
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return Object.fromEntries(names.map((name) => [name, readIfPossible(join(folder, name))]));
}

async function findHypervisor(cpuinfo: string | null): Promise<string | null> {
  if (!fieldOf(cpuinfo, "flags")?.split(" ").includes("hypervisor")) return null;
  const { stdout } = await attempt(["lscpu"], { env: { ...process.env, LC_ALL: "C" } });
  return fieldOf(stdout, "Hypervisor vendor") ?? "unknown";
}

/** On Arm, the numbers are the implementer, architecture, part and revision. */
export function modelIn(
  cpuinfo: string | null,
): Omit<HostFacts["cpu"], "microcode" | "count" | "kind"> {
  const field = (x86: string, arm: string): string | null =>
    fieldOf(cpuinfo, x86) ?? fieldOf(cpuinfo, arm);
  const numberOf = (x86: string, arm: string): number | null => {
    const value = Number.parseInt(field(x86, arm) ?? "");
    return Number.isNaN(value) ? null : value;
  };
  return {
    vendor: field("vendor_id", "CPU implementer"),
    name: fieldOf(cpuinfo, "model name"),
    family: numberOf("cpu family", "CPU architecture"),
    model: numberOf("model", "CPU part"),
    stepping: numberOf("stepping", "CPU revision"),
  };
}

export async function describeHost(
  cpu = allowedCpus()[0],
  read = readIfPossible,
): Promise<HostFacts> {
  const cpuinfo = read("/proc/cpuinfo");
  const [model, kind] = [modelIn(cpuinfo), hybridKindOf(cpu, read)];
  const core = kind === "efficiency" ? [kind] : [];
  return {
    // With the CPU in it, a guest that moves to other hardware becomes another host.
    id: hashOf([read("/etc/machine-id"), hostname(), model, ...core]).slice(0, 12),
    name: hostname(),
    bootId: read("/proc/sys/kernel/random/boot_id"),
    cpu: { ...model, microcode: fieldOf(cpuinfo, "microcode"), count: cpus().length, kind },
    kernel: release(),
    kernelBuild: version(),
    commandLine: read("/proc/cmdline"),
    vulnerabilities: readVulnerabilities(),
    governor: read(join(cpuFolder, `cpu${cpu}`, "cpufreq", "scaling_governor")),
    smt: read(join(cpuFolder, "smt", "control")),
    hypervisor: await findHypervisor(cpuinfo),
    node: process.version,
  };
}
