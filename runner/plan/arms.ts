import type { Arm, Comparison } from "../records/format.js";
import type { Mitigation } from "./catalogue.js";

/** What a process is started with. */
export type Settings = Pick<Arm, "flags" | "launcher">;

/** States every mitigation, on or off, so that no arm rests on a default or on what it inherits. */
export function settingsFor(engine: string, all: Mitigation[], on: string[]): Settings {
  const side = ({ name }: Mitigation): "on" | "off" => (on.includes(name) ? "on" : "off");
  return {
    flags: all.flatMap((mitigation) => mitigation.engines?.[engine]?.[side(mitigation)] ?? []),
    launcher: all.flatMap((mitigation) => mitigation.process?.[side(mitigation)] ?? []),
  };
}

/** The baseline, its control, and each mitigation alone. `flags` go to every arm. */
export function armsFor(engine: string, mitigations: Mitigation[], flags: string[]): Arm[] {
  const arm = (name: string, on: string[]): Arm => {
    const settings = settingsFor(engine, mitigations, on);
    return { name, on, ...settings, flags: [...flags, ...settings.flags] };
  };
  return [
    arm("baseline", []),
    arm("control", []),
    ...mitigations.map(({ name }) => arm(name, [name])),
  ];
}

/** One for each mitigation that was asked for, whether or not it has an arm. */
export function comparisonsFor(mitigations: string[]): Comparison[] {
  const against = { without: [], withoutArm: "baseline" };
  return [
    ...mitigations.map((name): Comparison => {
      return { kind: "step", mitigation: name, with: [name], withArm: name, ...against };
    }),
    { kind: "control", mitigation: "control", with: [], withArm: "control", ...against },
  ];
}
