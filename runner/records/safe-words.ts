// Which of a study's words may be shared. A word is kept only if it is known to be safe.

import { readAll } from "../study/catalogue.js";
import type { Plan } from "../study/plan.js";
import { itemsOf } from "../study/switches.js";
import { hashOf } from "../system/hash.js";
import { splitOnce } from "../system/names.js";

export const isHidden = (word: string): boolean => /(^|=)(PATH|hidden-[\da-f]{8})$/.test(word);

/** Equal words stay equal, so that arms which differ in one stay apart. */
export const hidden = (word: string): string =>
  /^(PATH|hidden-[\da-f]{8})$/.test(word) ? word : `hidden-${hashOf(word).slice(0, 8)}`;

let catalogued: Set<string> | undefined;

/** The names of our own mitigations, and all that they give an engine or the launcher. */
export function isCatalogued(word: string): boolean {
  catalogued ??= new Set(
    Object.values(readAll()).flatMap(({ name, engines = {}, process }) => [
      name,
      ...[...Object.values(engines), ...(process ? [process] : [])].flatMap(({ on, off }) =>
        [...on, ...off].flatMap(itemsOf),
      ),
      ...Object.values(engines).flatMap(({ variable }) =>
        variable ? [true, false].map((value) => `--env=${variable}=${value}`) : [],
      ),
    ]),
  );
  return itemsOf(word).every((item) => catalogued?.has(item));
}

/** An engine's flag has a public name, and a number or a truth value says nothing of its user. */
function safeFlag(flag: string): string {
  const [name, value] = splitOnce(flag, "=");
  const isPlain = value === undefined || /^(-?[\d.]{1,6}|true|false)$/.test(value);
  return isPlain || isCatalogued(flag) ? flag : `${name}=${hidden(value)}`;
}

/** Any word of a user's program may be private. */
export const safeFlagIn = ({ traits }: Plan): ((flag: string) => string) =>
  traits.isProgram && traits.isUsersOwn ? hidden : safeFlag;

/** A recording's tests are named by their URLs. */
export const safeNameIn = (plan: Plan): ((test: string) => string) =>
  plan.recording ? hidden : (test) => test;

export function safeLauncherOption(option: string): string {
  const [name, value = ""] = splitOnce(option, "=");
  return isCatalogued(option) ? option : `${name}=${hidden(value)}`;
}

/** Their values are numbers, or names that spectax has checked. */
const optionsWithSafeValues =
  /^--(mitigation|hold|design|suite|network|scoring|blocks|budget|precision|core|max-overhead|seed|timeout|tenants|metrics)$/;

function safeValue(option: string, value: string, isOfRecording: boolean): string {
  if (option === "--engine") return value.replace(/=.*/s, "=PATH");
  if (option === "--suite" && isOfRecording) return splitOnce(value, ":")[0];
  if (optionsWithSafeValues.test(option)) return value;
  return option.endsWith("-figure") ? hidden(value) : "PATH";
}

/** Of the command that ran the `study`. */
export function safeArguments(words: string[], study: string, isOfRecording: boolean): string[] {
  let awaited: string | undefined;
  return words.map((word, n) => {
    const option = awaited;
    awaited = undefined;
    if (option) return safeValue(option, word, isOfRecording);
    const [name, value] = splitOnce(word, "=");
    if (!/^--[a-z-]*$/.test(name)) return n === 0 || word.toLowerCase() === study ? word : "PATH";
    if (value !== undefined) return `${name}=${safeValue(name, value, isOfRecording)}`;
    if (!["--", "--per-boot"].includes(name)) awaited = name;
    return word;
  });
}

/** The advice in a warning may name one of the kernel's own files on CPUs. */
const isPath = (word: string): boolean =>
  /\S\/|\/\S|\w@\w/.test(word) && !/^\/sys\/devices\/system\/cpu\/[\w/]+$/.test(word);

/** A flag keeps its name. */
export const withoutPath = (word: string): string =>
  isPath(word) ? `${/^-[\w-]+=(\w+=)?/.exec(word)?.[0] ?? ""}PATH` : word;

/** For our own sentences, in which a path may be in quotes. The punctuation after it stays. */
export const withoutPaths = (text: string): string =>
  text.replace(/(?<!\S)(?:'[^']*'|\\'|"'+")+|\S+?(?=[.,;:]?(?!\S))/g, withoutPath);
