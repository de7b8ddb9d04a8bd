// Takes out of records what could name a person or a machine.

import type { Plan } from "../study/plan.js";
import { hashOf } from "../system/hash.js";
import type { Entry, Host, RecordFile } from "./format.js";
import { parametersOf } from "./kernel.js";

/** The kernel's parameters that bear on speculation, from its kernel-parameters.txt. */
const speculative =
  /^(no)?(mitigations|spec_|spectre_|pti|kpti|mds|tsx|l1tf|l1d_flush|mmio_stale_data|retbleed|srbds|gather_data_sampling|reg_file_data_sampling|indirect_target_selection|tsa|vmscape|ssbd|smt|ibrs|ibpb)[\w]*(=[\w,]*)?$/;

/** The advice in a warning may name one of the kernel's own files on CPUs. */
const isPath = (word: string): boolean =>
  /\S\/|\/\S|\w@\w/.test(word) && !/^\/sys\/devices\/system\/cpu\/[\w/]+$/.test(word);

/** A flag keeps its name. */
const withoutPath = (word: string): string =>
  isPath(word) ? `${/^-[\w-]+=(\w+=)?/.exec(word)?.[0] ?? ""}PATH` : word;

/** In prose and command lines, a word may be in quotes. The punctuation after it stays. */
const withoutPaths = (text: string): string =>
  text.replace(/(?<!\S)(?:'[^']*'|\\'|"'+")+|\S+?(?=[.,;:]?(?!\S))/g, withoutPath);

/** Of a note or a hazard, in any of its fields. */
const remarkWithoutPaths = <Remark>(remark: Remark): Remark =>
  JSON.parse(JSON.stringify(remark), (_, value: unknown) =>
    typeof value === "string" ? withoutPaths(value) : value,
  ) as Remark;

export const hidesPaths = ({ arms }: Plan): boolean =>
  arms.some(({ flags, launcher }) =>
    [...flags, ...launcher].some((word) => /(^|=)PATH$/.test(word)),
  );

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

/** These options' values are the user's own, even without a slash. */
function anonymousArguments(words: string[]): string[] {
  const option = /^--(hosts|script|command|source|sibling|out)(=.*)?$/s;
  return words.map((word, n) => {
    const [, name, value] = option.exec(word) ?? [];
    if (value) return `--${name}=PATH`;
    const before = option.exec(words[n - 1] ?? "");
    return before && !before[2] ? "PATH" : withoutPath(word);
  });
}

/** What an engine printed as it failed could be anything. */
function anonymousEntry(entry: Entry): Entry {
  if (entry.type === "load" && entry.traffic)
    return { ...entry, traffic: { ...entry.traffic, names: [] } };
  if (entry.type !== "failure") return entry;
  return { ...entry, message: "(removed)", command: undefined };
}

export function anonymised({ sitting, entries }: RecordFile): RecordFile {
  const { plan, host, proofs, engineFlags, hazards } = sitting;
  const arms = plan.arms.map((arm) => {
    return { ...arm, flags: arm.flags.map(withoutPath), launcher: arm.launcher.map(withoutPath) };
  });
  return {
    sitting: {
      ...sitting,
      plan: { ...plan, arms, notes: plan.notes.map(remarkWithoutPaths) },
      host: anonymousHost(host),
      engineFlags: engineFlags.map(withoutPath),
      proofs: proofs.map((proof) => ({ ...proof, evidence: withoutPaths(proof.evidence) })),
      hazards: hazards?.map(remarkWithoutPaths),
      arguments: sitting.arguments && anonymousArguments(sitting.arguments),
    },
    entries: entries.map(anonymousEntry),
  };
}
