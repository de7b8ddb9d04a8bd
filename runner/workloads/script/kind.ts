import { join } from "node:path";
import type { Note } from "../../study/notes.js";
import { hashOfTest } from "../../study/protocol.js";
import type { Part } from "../../study/study.js";
import { addFolder } from "../../system/bundle.js";
import { BadInput } from "../../system/errors.js";
import { inProject } from "../../system/paths.js";
import type { EngineOpener, WorkloadKind } from "../kind.js";
import type { Test, Workload } from "../workload.js";
import { filesAround, filesBeforeWhole } from "./files.js";
import { type Inspected, inspectScript } from "./inspect.js";
import { originsIn } from "./origins.js";
import { filesOfPrepared, labelName } from "./prepared.js";
import { readSource } from "./source.js";

const work = { warmupMs: 400, windowMs: 1000 };

function notesOn({ script, names, untimed, skippedHooks, standIns }: Inspected): Note[] {
  const isNamed = names.some((name) => name !== "run");
  const timing: Note = isNamed
    ? { kind: "benchmarks", script: script.name }
    : { kind: names.length > 0 ? "timed-by-calls" : "timed-with-engine" };
  const lists = [
    { kind: "untimed", names: untimed },
    { kind: "skipped-hooks", names: names.length > 0 ? skippedHooks : [] },
    { kind: "stand-ins", names: standIns.toSorted() },
  ] satisfies Note[];
  return [timing, ...lists.filter((note) => note.names.length > 0)];
}

function scriptWorkload(inspected: Inspected): Workload {
  const { script, names, needsTimers } = inspected;
  const isWhole = names.length === 0;
  const before = filesBeforeWhole(script, needsTimers);
  const files = isWhole ? [...before, script.code] : filesAround(script, "paired");
  const hash = hashOfTest(files, [script.code, script.standIns ?? script.code]);
  const testOf = (subtest: string): Test => {
    const name = isWhole || subtest === "run" ? script.name : subtest;
    return { name, hash, subtests: { [subtest]: work }, scores: [name] };
  };
  return {
    suite: "script",
    method: isWhole ? "whole" : "lockstep",
    scoring: "paired",
    tests: (isWhole ? ["whole"] : names).map(testOf),
    argumentsFor: () => files,
    emptyArguments: isWhole ? [...before, inProject("suites", "script", "empty.js")] : undefined,
    secondsPerTest: 1.5,
    unit: { name: isWhole ? "ms a run" : "ms a call", perMs: 1 },
    notes: notesOn(inspected),
    ...originsIn(script),
  };
}

async function inspect(part: Part, open: EngineOpener): Promise<Inspected> {
  const { fields, scoring, limits, blame } = part;
  if (scoring === "official") throw new BadInput("a script has no official score; drop --scoring");
  const source = await blame(["script"], () => readSource(fields.script ?? ""));
  return inspectScript(source, await open(), limits);
}

export const scriptKind: WorkloadKind = {
  isAskedBy: ({ fields }) => fields.script !== undefined,
  recordedAs: "script",
  traits: { isUsersOwn: true },

  async resolve(part, open) {
    const [inspected, engine] = [await inspect(part, open), await open()];
    if (inspected.names.length > 0 || engine.traits.canBeTimedWhole || engine.isPlaceholder)
      return { engine, workload: scriptWorkload(inspected) };
    throw new BadInput("in a browser a script must define run(), or the start-up is what is timed");
  },

  async bundle(bundle, part, open) {
    const { script } = await inspect(part, open);
    // A host has no bundler, but can prepare a script that needs none of its work.
    const isClassic = !script.map && !script.standIns && script.ownHooks.length === 0;
    const files: [string, string][] = isClassic
      ? [[script.name, script.code]]
      : filesOfPrepared(script);
    return { script: join(addFolder(bundle, "files", files), isClassic ? script.name : labelName) };
  },
};
