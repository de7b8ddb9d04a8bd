// The machines behind some results, named and put in order.

import { mode, sort } from "d3-array";
import { isAnonymous } from "../records/anonymise.js";
import { type Host, lines as lineNames } from "../records/format.js";
import { type Generation, generationOf } from "./microarchitecture.js";

export interface Machine extends Host, Generation {
  /** The user's label or the host's name, with its id if another machine has the same. */
  title: string;
  /** For people: the title, or the CPU's name where that is a hash. */
  shownAs: string;
}

export function machineFor(host: Host): Machine {
  const title = host.given?.label ?? host.name;
  return { ...host, ...generationOf(host.cpu, host.given), title, shownAs: title };
}

/** A container's name is one too. */
const isNamedByHash = (machine: Machine): boolean =>
  machine.given?.label === undefined &&
  (isAnonymous(machine) || /^[\da-f]{12,}$/.test(machine.name));

/** An unknown CPU that was given a year and no line goes with most of its maker's other machines. */
function inALine(machine: Machine, _: number, all: Machine[]): Machine {
  if (machine.line !== null || machine.year === null) return machine;
  const lines = all.flatMap(({ maker, line }) =>
    maker === machine.maker && line ? lineNames.indexOf(line) : [],
  );
  return { ...machine, line: lineNames[mode(lines)] ?? null };
}

/** By maker and line, and then oldest first. Unknown CPUs come last. */
export function machinesOf(hosts: Host[]): Map<string, Machine> {
  const machines = sort(
    [...new Map(hosts.map((host) => [host.id, host])).values()].map(machineFor).map(inALine),
    ({ maker }) => maker,
    ({ line }) => line,
    ({ rank }) => rank,
    ({ title }) => title,
    ({ id }) => id,
  );
  const unnamed = machines.filter(isNamedByHash);
  const distinct = machines.map((machine) => {
    const isShared = machines.some(({ id, title }) => id !== machine.id && title === machine.title);
    const title = isShared ? `${machine.title} (${machine.id})` : machine.title;
    if (!unnamed.includes(machine)) return { ...machine, title, shownAs: title };
    const twins = unnamed.filter((other) => cpuNameOf(other) === cpuNameOf(machine));
    const number = twins.length > 1 ? ` no. ${twins.indexOf(machine) + 1}` : "";
    return { ...machine, title, shownAs: cpuNameOf(machine) + number };
  });
  return new Map(distinct.map((machine) => [machine.id, machine]));
}

/** An unknown CPU is shown by its numbers. */
export function cpuNameOf({
  microarchitecture,
  cpu,
}: Pick<Machine, "microarchitecture" | "cpu">): string {
  return microarchitecture ?? `family ${cpu.family}, model ${cpu.model}, stepping ${cpu.stepping}`;
}
