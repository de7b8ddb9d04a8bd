// Which boots ran the same kernel in the same way.

import { hashOf } from "../system/hash.js";
import type { Host } from "./format.js";

type Booted = Pick<Host, "kernel" | "kernelBuild" | "commandLine">;

/** Parameters that say where a system is or what it prints, and may differ in every boot. */
const incidental =
  /^(BOOT_IMAGE|BOOTIF|root|rootflags|rootfstype|initrd|resume|resume_offset|ip|nfsroot|hostname|console|loglevel|quiet|splash|rhgb|ro|rw|rd\..*|systemd\..*|ds|vt\.handoff)(=|$)/;

/** What follows "--" is for init, and not for the kernel. */
export function parametersOf({ commandLine }: Booted): string[] {
  const words: string[] = commandLine?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const end = words.indexOf("--");
  return (end < 0 ? words : words.slice(0, end)).filter((word) => !incidental.test(word));
}

export const buildOf = ({ kernelBuild }: Booted): string[] =>
  kernelBuild === undefined ? [] : [`build=${hashOf(kernelBuild).slice(0, 6)}`];

/** The release, the build and the parameters. Blocks are pooled only where these are equal. */
export const kernelOf = (host: Booted): string =>
  [host.kernel, ...buildOf(host), ...parametersOf(host)].join(" ");

/** The release, and the one parameter that turns every mitigation off or on. */
export const shortKernelOf = (host: Booted): string =>
  [host.kernel, ...parametersOf(host).filter((word) => word.startsWith("mitigations="))].join(" ");
