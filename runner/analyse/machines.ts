// The machines behind some results, named and put in order.

import { sort } from "d3-array";
import type { Host } from "../records/format.js";
import { type Generation, generationOf } from "./microarchitecture.js";

export interface Machine extends Host, Generation {
  /** The user's label or the host's name, with its id if another machine has the same. */
  title: string;
}

export function machineFor(host: Host): Machine {
  const known = generationOf(host.cpu);
  const {
    label = host.name,
    microarchitecture = known.microarchitecture,
    year = known.year,
  } = host.given ?? {};
  return { ...host, ...known, microarchitecture, year, title: label };
}

/** By maker, and then oldest first. Unknown CPUs come last. */
export function machinesOf(hosts: Host[]): Map<string, Machine> {
  const machines = [...new Map(hosts.map((host) => [host.id, host])).values()].map(machineFor);
  const distinct = machines.map((machine) => {
    const isShared = machines.some(({ id, title }) => id !== machine.id && title === machine.title);
    return isShared ? { ...machine, title: `${machine.title} (${machine.id})` } : machine;
  });
  const inOrder = sort(
    distinct,
    ({ maker }) => maker,
    ({ year }) => year ?? Infinity,
    ({ rank }) => rank,
    ({ title }) => title,
  );
  return new Map(inOrder.map((machine) => [machine.id, machine]));
}

/** An unknown CPU is shown by its numbers. */
export function cpuNameOf({
  microarchitecture,
  cpu,
}: Pick<Machine, "microarchitecture" | "cpu">): string {
  return microarchitecture ?? `family ${cpu.family}, model ${cpu.model}, stepping ${cpu.stepping}`;
}
