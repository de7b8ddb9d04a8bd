import { existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { attempt, onPath, outputOf } from "../support/commands.js";
import { Failure } from "../support/errors.js";
import { makeOnce } from "../support/files.js";
import { hashOfFile } from "../support/hash.js";
import { inCache, inProject } from "../support/paths.js";
import { say } from "../support/progress.js";
import { gitIn } from "./git.js";
import { installPackages, missingPackages } from "./system-packages.js";

export const pin = z
  .object({ v8: z.string(), crate: z.string(), sha256: z.string() })
  .parse(JSON.parse(readFileSync(inProject("v8-patches", "pin.json"), "utf8")));

/** The tag of the unpatched source. */
export const pristine = "pristine";

const archiveName = `v8-${pin.crate}.crate`;
const repository = (): string => inCache("source", `${pin.sha256.slice(0, 16)}.git`);

/** In our cache, where an offline user can put it, or in cargo's. */
function findArchive(): string | undefined {
  const cargoCache = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "cache");
  const registries = existsSync(cargoCache) ? readdirSync(cargoCache) : [];
  return [inCache(), ...registries.map((name) => join(cargoCache, name))]
    .map((folder) => join(folder, archiveName))
    .find(existsSync);
}

async function findCargo(): Promise<string | undefined> {
  for (const cargo of onPath("cargo")) {
    if ((await attempt([cargo, "info", "--help"])).ok) return cargo;
  }
  return undefined;
}

export async function packagesForSource(): Promise<string[]> {
  const canFetch = existsSync(repository()) || findArchive() || (await findCargo());
  // Debian 12's plain cargo has no `cargo info`.
  return [...missingPackages({ git: "git" }), ...(canFetch ? [] : ["cargo-web"])];
}

async function fetchArchive(scratch: string): Promise<string> {
  say(`Fetching V8 ${pin.v8}, in the crate v8 ${pin.crate}`);
  const cargo = (await findCargo()) ?? "cargo";
  const { ending, stderr } = await attempt([cargo, "info", `v8@${pin.crate}`], { cwd: scratch });
  const archive = findArchive();
  if (archive) return archive;
  throw new Failure(
    `cargo did not fetch the crate (${ending})\n${stderr}\n` +
      `Without a network, put a copy at ${inCache(archiveName)}`,
  );
}

/** Returns a bare git repository that holds the pinned source. */
export async function ensureSource(): Promise<string> {
  await installPackages(await packagesForSource());
  return makeOnce(repository(), async (draft, scratch) => {
    const archive = findArchive() ?? (await fetchArchive(scratch));
    const found = hashOfFile(archive);
    if (found !== pin.sha256) {
      throw new Failure(`${archive} has SHA-256 ${found}, not ${pin.sha256}. Delete it and retry.`);
    }

    say("Unpacking V8");
    const files = join(scratch, "files");
    mkdirSync(files);
    await outputOf(["tar", "-xzf", archive, "--strip-components=1"], { cwd: files });
    await gitIn(scratch)("init", "--bare", "--initial-branch=main", draft);
    const git = gitIn(files, {
      GIT_DIR: draft,
      GIT_WORK_TREE: files,
      GIT_INDEX_FILE: join(scratch, "index"),
    });
    await git("add", "--all", "--force");
    await git("commit", "--quiet", "--message", `V8 ${pin.v8}, from the crate v8 ${pin.crate}`);
    await git("tag", pristine);
  });
}
