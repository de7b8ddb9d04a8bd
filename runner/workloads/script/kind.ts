import { join } from "node:path";
import { rollups } from "d3-array";
import type { Engine } from "../../engines/engine.js";
import type { Note } from "../../study/notes.js";
import { metricsIn } from "../../study/plan.js";
import { hashOfTest, scriptProtocol } from "../../study/protocol.js";
import type { Part } from "../../study/study.js";
import { addFolder } from "../../system/bundle.js";
import { BadInput } from "../../system/errors.js";
import { hashOf } from "../../system/hash.js";
import { inProject } from "../../system/paths.js";
import { type Venue, venueOf } from "../venue.js";
import type { EngineOpener, Test, Workload, WorkloadKind } from "../workload.js";
import { type Inspected, inspectScript, usualNodeEnv } from "./inspect.js";
import { originsIn } from "./origins.js";
import { filesAround, filesBeforeWhole, filesOfPrepared, labelName, saveTask } from "./prepared.js";
import { readRequests } from "./requests.js";
import { readSource } from "./source.js";
import { standInShareOf } from "./stand-in-share.js";
import { launcherFor } from "./trial.js";

const work = { warmupMs: 400, windowMs: 1000 };

/** Any other word may be private, and records are shared. */
const recordedNodeEnv = (value: string): string =>
  /^(production|development|test)$/.test(value) ? value : `hidden-${hashOf(value).slice(0, 8)}`;

const hasBenchmarks = (names: string[]): boolean => names.some((name) => name !== "run");

function noteOnTiming({ script, names, found, statuses, library, search }: Inspected): Note[] {
  if (search && library) return [{ kind: "library-tasks", library, mayLackSome: search.hasFailed }];
  if (found?.hasHandler) {
    const counts = rollups(
      statuses,
      ({ length }) => length,
      (status) => status,
    );
    const answers = counts.sort(([a], [b]) => a - b).map(([status, count]) => ({ status, count }));
    return [{ kind: "handler", hasRequests: script.requests !== undefined, answers }];
  }
  if (hasBenchmarks(names)) return [];
  return [{ kind: names.length > 0 ? "timed-by-calls" : "timed-with-engine" }];
}

/** The files that time a benchmark, by its name. */
type FilesFor = (name: string) => string[];

async function filesFor({ script, names, search }: Inspected): Promise<FilesFor> {
  const tasks = new Map<string, string>();
  for (const name of search ? names : []) tasks.set(name, await saveTask(name));
  return (name) => filesAround(script, "paired", tasks.get(name));
}

async function noteOnShares(
  inspected: Inspected,
  filesOf: FilesFor,
  venue: Venue,
): Promise<Note[]> {
  const { script, names, standIns, usersOfStandIns } = inspected;
  if (standIns.size === 0) return [];
  const shares: (number | null)[] = names.length > 0 ? [] : [null];
  for (const name of names.filter((each) => usersOfStandIns.has(each)))
    shares.push(await standInShareOf(script, name, filesOf(name), venue));
  return [{ kind: "stand-in-shares", shares }];
}

function notesOn(inspected: Inspected, onShares: Note[]): Note[] {
  const { script, names, found, standIns, inputs } = inspected;
  const { untimed = [], skippedHooks = [] } = found ?? {};
  const lists = [
    { kind: "untimed", names: untimed },
    { kind: "skipped-hooks", names: names.length > 0 ? skippedHooks : [] },
    { kind: "read-files", names: inputs.files },
    { kind: "read-variables", names: inputs.variables },
    { kind: "stand-ins", names: [...standIns].sort() },
  ] satisfies Note[];
  return [
    ...noteOnTiming(inspected),
    ...lists.filter((note) => note.names.length > 0),
    ...onShares,
    ...script.notes,
  ];
}

async function scriptWorkload(inspected: Inspected, venue: Venue): Promise<Workload> {
  const { engine } = venue;
  const { script, names, needsTimers, inputs } = inspected;
  const isWhole = names.length === 0;
  const before = filesBeforeWhole(script, needsTimers);
  const files = isWhole ? [...before, script.code] : filesAround(script, "paired");
  const filesOf = await filesFor(inspected);
  const sources = [script.code, script.standIns, script.requests];
  const ofCode = hashOfTest(
    files,
    sources.filter((file) => file !== undefined),
  );
  const hash = inputs.hashes.length > 0 ? hashOf([ofCode, inputs.hashes]) : ofCode;
  const testOf = (subtest: string): Test => {
    const name = isWhole || subtest === "run" ? script.name : subtest;
    return { name, hash, subtests: { [subtest]: work }, scores: [name] };
  };
  return {
    suite: "script",
    isUsersOwn: true,
    timing: isWhole ? "whole" : "lockstep",
    scoring: "paired",
    tests: (isWhole ? ["whole"] : names).map(testOf),
    argumentsFor: ([test]) =>
      isWhole ? files : filesOf(Object.keys(test?.subtests ?? {})[0] ?? ""),
    emptyArguments: isWhole ? [...before, inProject("suites", "script", "empty.js")] : undefined,
    secondsPerTest: 1.5,
    metrics: metricsIn({ time: isWhole ? "ms a run" : "ms a call" }),
    launcher: launcherFor(script, engine),
    protocol: scriptProtocol,
    script: hasBenchmarks(names) ? script.name : undefined,
    settings:
      script.map || engine.traits.hasNodeModules
        ? { nodeEnv: recordedNodeEnv(script.nodeEnv) }
        : {},
    notes: notesOn(inspected, await noteOnShares(inspected, filesOf, venue)),
    ...originsIn(script),
  };
}

async function inspect(part: Part, open: EngineOpener): Promise<Inspected> {
  const { fields, scoring, blame } = part;
  if (scoring === "official") throw new BadInput("a script has no official score; drop --scoring");
  const source = await blame(["script"], () => readSource(fields.script ?? ""));
  const { requests: path } = fields;
  const requests = path ? await blame(["requests"], () => readRequests(path)) : undefined;
  return inspectScript(source, await venueOf(part, await open()), requests);
}

export const scriptKind: WorkloadKind = {
  async resolve(part, open, isDryRun) {
    // A placeholder runs nothing.
    const openIdle = async (): Promise<Engine> => ({ ...(await open()), isPlaceholder: true });
    const [inspected, engine] = [await inspect(part, isDryRun ? openIdle : open), await open()];
    if (inspected.names.length === 0 && !engine.traits.canBeTimedWhole)
      throw new BadInput(
        "in a browser a script must define run(), or the start-up is what is timed",
      );
    const workload = await scriptWorkload(inspected, await venueOf(part, engine));
    return { engine, workload: { ...workload, isUntried: isDryRun } };
  },

  async bundle(bundle, part, open) {
    const { script } = await inspect(part, open);
    // A host has no bundler, but can prepare a script that needs none of its work.
    const { map, standIns, requests, ownHooks, nodeEnv } = script;
    const isClassic =
      !map && !standIns && !requests && ownHooks.length === 0 && nodeEnv === usualNodeEnv;
    const files: [string, string][] = isClassic
      ? [[script.name, script.code]]
      : filesOfPrepared(script);
    const folder = addFolder(bundle, "files", files);
    // The requests are among those files.
    return { script: join(folder, isClassic ? script.name : labelName), requests: undefined };
  },
};
