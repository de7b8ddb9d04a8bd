// The machines behind some results, named and put in order.

import { sort } from "d3-array";
import type { Host } from "../records/format.js";
import { type Generation, generationOf } from "./microarchitecture.js";

/** What a hosts file says of one host. */
export interface Expected {
  title: string;
  /** Host names or ids, any of which marks records as this host's. */
  names: string[];
  label?: string;
  microarchitecture?: string;
  year?: number;
}

export interface Machine extends Host, Generation {
  /** The user's label or the host's name, with its id if another machine has the same. */
  title: string;
}

export const answersTo = ({ id, name }: Host, { names }: Expected): boolean =>
  names.some((each) =>
    [id, id.split("-")[0], name, name.split(".")[0]].some(
      (own) => own?.toLowerCase() === each.toLowerCase(),
    ),
  );

/** By maker, and then oldest first. Unknown CPUs come last. */
export function machinesOf(hosts: Host[], expected: Expected[]): Map<string, Machine> {
  const machines = [...new Map(hosts.map((host) => [host.id, host])).values()].map((host) => {
    const entries = expected.filter((entry) => answersTo(host, entry));
    const told = <Key extends keyof Expected>(key: Key): Expected[Key] | undefined =>
      entries.findLast((entry) => entry[key] !== undefined)?.[key];
    const known = generationOf(host.cpu);
    return {
      ...host,
      ...known,
      microarchitecture: told("microarchitecture") ?? known.microarchitecture,
      year: told("year") ?? known.year,
      title: told("label") ?? host.name,
    };
  });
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
