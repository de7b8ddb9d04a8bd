import type { Arm, Comparison } from "../records/format.js";
import { type Binary, type Mitigation, membersOf } from "./catalogue.js";

/** What a process is started with. */
export type Settings = Pick<Arm, "flags" | "launcher"> & { binary?: Binary };

/** An arm on this host. A plan holds its binary's hash instead. */
export type LocalArm = Pick<Arm, "name" | "on"> & Settings;

/** Each mitigation against the baseline, or each on top of those before it. */
export const designs = ["alone", "ladder"] as const;
export type Design = (typeof designs)[number];

const namesIn = (mitigations: Mitigation[]): string[] =>
  membersOf(mitigations).map(({ name }) => name);

/** States every mitigation, on or off, so that no arm rests on a default or on what it inherits. */
function settingsFor(engine: string, all: Mitigation[], on: Mitigation[]): Settings {
  const isOn = new Set([...namesIn(on), ...on.map(({ name }) => name)]);
  const side = ({ name }: Mitigation): "on" | "off" => (isOn.has(name) ? "on" : "off");
  const stated = [...membersOf(all), ...all.filter(({ members }) => members)];
  const [binary] = stated.flatMap((each) => each.engines?.[engine]?.binaries?.[side(each)] ?? []);
  return {
    binary,
    flags: stated.flatMap((mitigation) => mitigation.engines?.[engine]?.[side(mitigation)] ?? []),
    launcher: stated.flatMap((mitigation) => mitigation.process?.[side(mitigation)] ?? []),
  };
}

/** What is on already in the arm that `mitigation` is added to. */
function below(mitigation: Mitigation, available: Mitigation[], design: Design): Mitigation[] {
  return design === "ladder" ? available.slice(0, Math.max(available.indexOf(mitigation), 0)) : [];
}

const armNameOf = (on: Mitigation[]): string => on.map(({ name }) => name).join("+") || "baseline";

/** The baseline, its control, and an arm for each mitigation. `flags` go to every arm. */
export function armsFor(
  engine: string,
  mitigations: Mitigation[],
  flags: string[],
  design: Design = "alone",
): LocalArm[] {
  const arm = (on: Mitigation[], name = armNameOf(on)): LocalArm => {
    const settings = settingsFor(engine, mitigations, on);
    return { name, on: namesIn(on), ...settings, flags: [...flags, ...settings.flags] };
  };
  return [
    arm([]),
    arm([], "control"),
    ...mitigations.map((each) => arm([...below(each, mitigations, design), each])),
  ];
}

/** A step for each mitigation that was asked for, whether or not it is available. */
export function comparisonsFor(
  asked: Mitigation[],
  available: Mitigation[] = asked,
  design: Design = "alone",
): Comparison[] {
  const between = (
    on: Mitigation[],
    off: Mitigation[],
  ): Omit<Comparison, "kind" | "mitigation"> => {
    const arms = { withArm: armNameOf(on), withoutArm: armNameOf(off) };
    return { with: namesIn(on), without: namesIn(off), ...arms };
  };
  const step = (mitigation: Mitigation, on: Mitigation[], off: Mitigation[]): Comparison => {
    return { kind: "step", mitigation: mitigation.name, ...between(on, off) };
  };

  const comparisons = asked.flatMap((mitigation) => {
    const off = below(mitigation, available, design);
    // Against its detached variant, a mitigation shows the cost of the data dependency alone.
    const detached = available.filter(({ detachedFrom }) => detachedFrom === mitigation.name);
    return [
      step(mitigation, [...off, mitigation], off),
      ...detached.map((variant) => step(mitigation, [mitigation], [variant])),
    ];
  });
  if (design === "ladder" && available.length > 1) {
    comparisons.push({ kind: "total", mitigation: "total", ...between(available, []) });
  }
  const control = { ...between([], []), withArm: "control" };
  return [...comparisons, { kind: "control", mitigation: "control", ...control }];
}
