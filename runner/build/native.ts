import { basename } from "node:path";
import { onPath, outputOf } from "../support/commands.js";
import { makeOnce } from "../support/files.js";
import { hashOfFile } from "../support/hash.js";
import { inCache, inProject } from "../support/paths.js";
import { installPackages } from "./system-packages.js";

export async function ensureCompiler(): Promise<string> {
  const [found] = onPath("cc", "gcc", "clang", "clang-22");
  if (!found) await installPackages(["gcc", "libc6-dev"]);
  return found ?? "gcc";
}

/** Returns the static program made from one C file of the project. */
export async function ensureProgram(...place: string[]): Promise<string> {
  const source = inProject(...place);
  const name = `${basename(source, ".c")}-${hashOfFile(source).slice(0, 16)}`;
  return makeOnce(inCache("tools", name), async (draft) => {
    await outputOf([await ensureCompiler(), "-O2", "-static", "-pthread", "-o", draft, source]);
  });
}

export const ensureLauncher = (): Promise<string> =>
  ensureProgram("runner", "engines", "launcher.c");
export const ensureTracer = (): Promise<string> => ensureProgram("runner", "prove", "tracer.c");
