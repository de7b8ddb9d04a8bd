// Which boots ran the same kernel in the same way.

import type { Host } from "./format.js";

type Booted = Pick<Host, "kernel" | "commandLine">;

/** Parameters that say where a system is or what it prints, and may differ in every boot. */
const incidental =
  /^(BOOT_IMAGE|BOOTIF|root|rootflags|rootfstype|initrd|resume|resume_offset|ip|nfsroot|hostname|console|loglevel|quiet|splash|rhgb|ro|rw|rd\..*|systemd\..*|ds|vt\.handoff)(=|$)/;

/** What follows "--" is for init, and not for the kernel. */
export function parametersOf({ commandLine }: Booted): string[] {
  const words: string[] = commandLine?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const end = words.indexOf("--");
  return (end < 0 ? words : words.slice(0, end)).filter((word) => !incidental.test(word));
}

/** The release and the parameters. Blocks are pooled only where these are equal. */
export const kernelOf = (host: Booted): string => [host.kernel, ...parametersOf(host)].join(" ");
