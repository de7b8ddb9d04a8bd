// Which spectax this is, so that a result can be cited and repeated.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { inProject } from "./paths.js";

export const versionSchema = z.object({
  version: z.string(),
  commit: z
    .string()
    .regex(/^[\da-f]+$/)
    .nullable(),
  /** The checkout differed from that commit. */
  isEdited: z.boolean(),
});
export type Version = z.infer<typeof versionSchema>;

/** A package has no git history, so its version is written here as it is packed. */
export const packedVersionFile = inProject("dist", "version.json");

const jsonIn = (path: string): unknown => JSON.parse(readFileSync(path, "utf8"));

export function ownVersion(): Version {
  const { version } = jsonIn(inProject("package.json")) as Version;
  // Without its own .git, git would answer for a repository that spectax is installed in.
  if (!existsSync(inProject(".git"))) {
    if (existsSync(packedVersionFile)) return versionSchema.parse(jsonIn(packedVersionFile));
    return { version, commit: null, isEdited: false };
  }
  const describe = ["describe", "--always", "--dirty", "--abbrev=64", "--exclude=*"];
  const { stdout } = spawnSync("git", ["--git-dir=.git", ...describe], {
    cwd: inProject(),
    encoding: "utf8",
  });
  const [, commit = null, dirty] = /^([\da-f]+)(-dirty)?$/m.exec(stdout ?? "") ?? [];
  return { version, commit, isEdited: dirty !== undefined };
}

export function describeVersion({ version, commit, isEdited }: Version): string {
  const edits = isEdited ? ", with uncommitted changes" : "";
  return `spectax ${version}${commit ? ` (commit ${commit}${edits})` : ""}`;
}
