import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Binary } from "../../study/catalogue.js";
import { parseFlag } from "../../study/switches.js";
import { BadInput, Failure } from "../../system/errors.js";
import { makeOnce } from "../../system/files.js";
import { hashOfFile } from "../../system/hash.js";
import { startOf } from "../../system/loader.js";
import { memoise } from "../../system/memoise.js";
import { attempt, outputOf } from "../../system/programs.js";
import { say } from "../../system/task.js";
import { commandLine } from "../../system/text.js";
import type { Engine, EngineKind } from "../engine.js";
import { objectionOf, quickly, requireExecutable, versionOf } from "../stock.js";
import { type EngineTraits, shellTraits } from "../traits.js";
import { ensureD8, findBuiltD8 } from "./build.js";
import { addArms, addD8 } from "./bundle.js";
import { type StoredD8, buildOf, storeD8 } from "./store.js";
import { variantNamed } from "../../study/recipe.js";

/** Returns the file of builtins for these flags, and has mksnapshot make it if need be. */
export async function ensureBlob({ folder }: StoredD8, flags: string[]): Promise<string> {
  const recipe = await attempt(
    [...startOf(join(folder, "d8")), "--spectre-blob-recipe", ...flags],
    quickly,
  );
  if (!recipe.ok) throw new BadInput(recipe.stderr.trim() || recipe.ending);
  const [name = "", ...args] = recipe.stdout.trim().split("\n");
  return makeOnce(join(folder, "blobs", name), async (draft, scratch) => {
    const mksnapshot = join(folder, "mksnapshot");
    if (!existsSync(mksnapshot)) {
      throw new Failure(`this d8 needs its mksnapshot. Build that beside it, and delete ${folder}`);
    }
    say(`Generating the builtins for ${name}`);
    await outputOf([mksnapshot, ...args, `--spectre-blob=${draft}`], { cwd: scratch });
  });
}

const traits: EngineTraits = {
  ...shellTraits,
  singleThreadedFlags: ["--single-threaded"],
  sampler: { seesInlinedFunctions: true },
  // The isolates of a process share one cage.
  tenants: { sharedHeapMiB: 4096 },
  // Anyone may have patched it.
  recorded: { isYardstick: true },
};

const v8Version = /^V8 version (.+)$/m;

/** The patched d8, or the one at `path`, which may be a stock build. */
export async function openD8(path?: string): Promise<Engine> {
  if (path === undefined) return engineOf(await ensureD8());
  const d8 = requireExecutable(resolve(path));
  if (await versionOf(d8, v8Version)) return engineOf(await storeD8(d8));
  throw new BadInput(`${d8} is not a d8: it gave no V8 version`);
}

async function anotherD8(own: StoredD8, binary: Binary): Promise<Engine | string> {
  if ("path" in binary) return openD8(binary.path);
  const build = variantNamed(binary.build);
  if (own.hash !== findBuiltD8("patched")?.hash) {
    return `the ${build} build can be compared only with spectax's own release build`;
  }
  const stored = findBuiltD8(build);
  return stored ? engineOf(stored) : `it needs a second build: run \`spectax build ${build}\``;
}

async function engineOf(stored: StoredD8): Promise<Engine> {
  const d8 = join(stored.folder, "d8");
  const start = startOf(d8);
  const version = await versionOf(d8, v8Version);
  if (!version)
    throw new Failure(
      `${d8} does not start. It needs ${buildOf(stored) ? "glibc 2.28 or later" : "its libraries, and must not be a component build"}.`,
    );

  const objectionTo = (flags: string[]): Promise<string | undefined> =>
    objectionOf(d8, flags, /unknown flag (\S+?)\.?$/m, "this d8 has no flag ");
  const flagsInForce = async (flags: string[]): Promise<string[]> => {
    const argv = [...start, ...flags, "--print-flag-values", "-e", ""];
    const { ok, ending, stdout, stderr } = await attempt(argv, quickly);
    const values = stdout.split("\n").filter((line) => line.startsWith("--"));
    if (ok) return values;
    throw new BadInput(
      `d8 refuses ${commandLine(flags)}: ${stderr.trim().split("\n")[0] || ending}`,
    );
  };
  const [recipe, defaults] = await Promise.all([
    objectionTo(["--spectre-blob-recipe"]),
    flagsInForce([]),
  ]);
  const isPatched = recipe?.includes("no flag") !== true;

  /** Without its value, such a flag would take the next argument for one. */
  const lacksValue = (flag: string): boolean =>
    !flag.includes("=") && defaults.some((each) => each.startsWith(`--${parseFlag(flag).name}=`));

  const engine: Engine = {
    name: "d8",
    version,
    hash: stored.hash,
    build: buildOf(stored),
    traits,
    isDebugBuild: defaults.includes("--debug-code"),
    async objectionTo(flags) {
      const bare = flags.find(lacksValue);
      if (bare) return `${bare} takes a value: write ${bare}=VALUE`;
      return objectionTo(isPatched ? ["--spectre-blob-recipe", ...flags] : flags);
    },
    from: memoise((binary) => anotherD8(stored, binary)),
    async invoke(flags) {
      if (!isPatched) return { argv: [...start, ...flags], blobHash: null };
      // The baseline loads a blob too, so that arms differ in nothing else.
      const blob = await ensureBlob(stored, flags);
      return { argv: [...start, `--spectre-blob=${blob}`, ...flags], blobHash: hashOfFile(blob) };
    },
    flagsInForce,
    async bundle(bundle, arms) {
      await addArms(bundle, engine, arms);
      return addD8(bundle, stored.folder);
    },
  };
  return engine;
}

export const d8Kind: EngineKind = {
  summary: "V8's shell, built with the patches",
  traits,
  whenAbsent: "is not built. `spectax build` builds it.",
  open: openD8,
  async find() {
    const stored = findBuiltD8();
    return stored && engineOf(stored);
  },
};
