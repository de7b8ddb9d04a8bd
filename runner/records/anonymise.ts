// Takes out of records what could name a person or a machine.

import type { Note } from "../study/notes.js";
import type { Plan } from "../study/plan.js";
import { parseFlag } from "../study/switches.js";
import { hashOf } from "../system/hash.js";
import type { Entry, Host, Proof, RecordFile, Sitting } from "./format.js";
import { parametersOf } from "./kernel.js";
import {
  hidden,
  isCatalogued,
  isHidden,
  safeArguments,
  safeFlagIn,
  safeLauncherOption,
  safeNameIn,
  withoutPath,
  withoutPaths,
} from "./safe-words.js";

const removed = "(removed)";

/** The kernel's parameters that bear on speculation, from its kernel-parameters.txt. */
const speculative =
  /^(no)?(mitigations|spec_|spectre_|pti|kpti|mds|tsx|l1tf|l1d_flush|mmio_stale_data|retbleed|srbds|gather_data_sampling|reg_file_data_sampling|indirect_target_selection|tsa|vmscape|ssbd|smt|ibrs|ibpb)[\w]*(=[\w,]*)?$/;

/** Its identity can then no longer be worked out from it. */
export const hidesWords = ({ arms, tests }: Plan): boolean =>
  [
    ...arms.flatMap(({ flags, launcher }) => [...flags, ...launcher]),
    ...tests.map(({ name }) => name),
  ].some(isHidden);

/** A hash stands for each other parameter, so that boots which differ in one stay apart. */
function anonymousParameter(word: string): string {
  const isKept = speculative.test(word) || word.startsWith("other=");
  return isKept ? word : `other=${hashOf(word).slice(0, 8)}`;
}

export function withAnonymousKernel(host: Host): Host {
  return {
    ...host,
    // It may name who built it. A hash is kept as it is, so that a second pass changes nothing.
    kernelBuild: host.kernelBuild?.replace(/^(?![\da-f]{64}$).*/, hashOf),
    commandLine: parametersOf(host).map(anonymousParameter).join(" "),
  };
}

const anonymousName = ({ id }: Host): string => `host-${id.slice(0, 6)}`;

export const isAnonymous = (host: Host): boolean => host.name === anonymousName(host);

function anonymousHost(host: Host): Host {
  const given = host.given && { ...host.given, label: undefined };
  return { ...withAnonymousKernel(host), name: anonymousName(host), given };
}

function anonymousNote(note: Note): Note {
  switch (note.kind) {
    case "sentence":
      return { ...note, text: withoutPaths(note.text) };
    case "no-total":
      return { ...note, conflict: "two of the mitigations conflict" };
    case "partial":
      return { ...note, files: note.files.map(withoutPaths) };
    case "read-files":
    case "read-variables":
      return { ...note, names: note.names.map(hidden) };
    // These hold counts, and names that are ours or that the user gave to be reported.
    case "own-v8":
    case "paired":
    case "parallel-loads":
    case "no-inlining":
    case "timed-by-calls":
    case "timed-with-engine":
    case "mitigation":
    case "all-processes":
    case "untimed":
    case "skipped-hooks":
    case "stand-ins":
    case "stand-in-shares":
    case "handler":
    case "library-tasks":
    case "lowered-syntax":
    case "unchecked-bundle":
    case "saved-frames":
      return note;
  }
}

function anonymousPlan(plan: Plan): Plan {
  const nameOf = safeNameIn(plan);
  const safe = safeFlagIn(plan);
  const { command, recording, settings } = plan;
  const { sibling } = settings;
  return {
    ...plan,
    command: command && {
      line: hidden(command.line),
      printed: command.printed && { ...command.printed, pattern: hidden(command.printed.pattern) },
    },
    recording: recording && { ...recording, cut: recording.cut && [] },
    settings: sibling?.hash
      ? { ...settings, sibling: { ...sibling, workload: hidden(sibling.workload) } }
      : settings,
    tests: plan.tests.map((test) => {
      return { ...test, name: nameOf(test.name), figures: test.figures.map(nameOf) };
    }),
    arms: plan.arms.map((arm) => {
      return { ...arm, flags: arm.flags.map(safe), launcher: arm.launcher.map(safeLauncherOption) };
    }),
    notes: plan.notes.map(anonymousNote),
  };
}

/** The others are the engine's defaults. */
function anonymousEngineFlags({ plan, engineFlags }: Sitting): string[] {
  const safe = safeFlagIn(plan);
  const stated = new Set(
    plan.arms.flatMap(({ flags }) => flags.map((flag) => parseFlag(flag).name)),
  );
  return engineFlags.map((flag) =>
    stated.has(parseFlag(flag).name) ? safe(flag) : withoutPath(flag),
  );
}

/** An engine's objection to a user's own mitigation quotes that. */
function anonymousProof(proof: Proof): Proof {
  const isSafe = isCatalogued(proof.mitigation) || proof.proof === "unverified";
  return { ...proof, evidence: isSafe ? withoutPaths(proof.evidence) : removed };
}

/** What a program printed could be anything. */
function anonymousEntry(given: Entry, nameOf: (test: string) => string): Entry {
  if (given.type === "block-end") return given;
  const entry = { ...given, test: nameOf(given.test) };
  if (entry.type === "load" && entry.traffic) {
    const { errors, fidelity } = entry.traffic;
    const traffic = {
      ...entry.traffic,
      names: [],
      errors: errors?.map((error) => error.replace(/ in .*/s, "")),
      fidelity: fidelity && { ...fidelity, missingFrames: [] },
    };
    return { ...entry, traffic };
  }
  if (entry.type === "score")
    return { ...entry, printed: entry.printed && { ...entry.printed, line: removed, unit: "" } };
  return entry.type === "failure" ? { ...entry, message: removed, command: undefined } : entry;
}

export function anonymised({ sitting, entries }: RecordFile): RecordFile {
  const { plan, host, proofs, hazards, arguments: given } = sitting;
  const nameOf = safeNameIn(plan);
  return {
    sitting: {
      ...sitting,
      plan: anonymousPlan(plan),
      host: anonymousHost(host),
      engineFlags: anonymousEngineFlags(sitting),
      proofs: proofs.map(anonymousProof),
      hazards: hazards.map((each) =>
        "text" in each ? { ...each, text: withoutPaths(each.text) } : each,
      ),
      arguments: given && safeArguments(given, plan.study, Boolean(plan.recording)),
    },
    entries: entries.map((entry) => anonymousEntry(entry, nameOf)),
  };
}
