import { Failure } from "./errors.js";

function refuseSystem(need: string): never {
  throw new Failure(
    `${need}, and this is ${process.platform} on ${process.arch}. ` +
      "`spectax report` works here, on results made elsewhere.",
  );
}

export function requireLinux(): void {
  if (process.platform !== "linux") refuseSystem("measuring needs Linux");
}

export function requireLinuxX64(what = "the patched d8"): void {
  if (process.platform !== "linux" || process.arch !== "x64")
    refuseSystem(`${what} needs Linux on x64`);
}

export const isRoot = (): boolean => process.getuid?.() === 0;
