// Command-line switches as values, so that they can be merged and compared.

import { groups } from "d3-array";
import { BadInput } from "../system/errors.js";

export interface Switch {
  name: string;
  /** A flag without one is true, or false after "no". */
  value: string | boolean;
}

/** As V8 reads it: one dash or two, and a hyphen for an underscore. */
export function parseFlag(flag: string): Switch {
  const [, word = "", value] = /^-*([^=]*)(?:=(.*))?$/s.exec(flag) ?? [];
  const name = word.replaceAll("_", "-");
  if (value !== undefined) return { name, value };
  return { name: name.replace(/^no-?/, ""), value: !name.startsWith("no") };
}

/** Chromium keeps only the last of each of these, so their items are merged, with this between. */
const lists: Record<string, string> = {
  "--js-flags=": " ",
  "--enable-features=": ",",
  "--disable-features=": ",",
};
const listOf = (flag: string): string | undefined =>
  Object.keys(lists).find((list) => flag.startsWith(list));

/** A list becomes one switch for each of its items. */
export function itemsOf(flag: string): string[] {
  const list = listOf(flag);
  if (!list) return [flag];
  const items = flag.slice(list.length).split(lists[list] ?? "");
  return items.flatMap((item) => (item.trim() ? `${list}${item.trim()}` : []));
}

/** A flag or an item of a list. A feature's parameters follow its name. */
export function parseItem(flag: string): Switch & { kind?: "V8 flag" | "feature" } {
  const list = listOf(flag);
  if (!list) return parseFlag(flag);
  const item = flag.slice(list.length);
  if (list === "--js-flags=") return { kind: "V8 flag", ...parseFlag(item) };
  return { kind: "feature", name: item.replace(/[:<.].*/s, ""), value: flag };
}

function withListsJoined(flags: string[]): string[] {
  return groups(flags, (flag) => listOf(flag) ?? flag).map(([key, items]) => {
    const separator = lists[key];
    return separator ? key + items.map((item) => item.slice(key.length)).join(separator) : key;
  });
}

/** Each variable is a switch of its own. */
export function parseLauncherOption(option: string): Switch {
  const [, variable, value = false] = /^--env=([^=]*)(?:=(.*))?$/s.exec(option) ?? [];
  return variable === undefined ? parseFlag(option) : { name: `$${variable}`, value };
}

/** A flag must be one word, so that it can be passed exactly. */
export function checkFlag(flag: string): string {
  if (!listOf(flag) && /\s--?[a-z]/i.test(flag))
    throw new BadInput(`"${flag}" is several flags. List them: [--a, --b]`);
  if (/^--?\w[\w.-]*(=.*)?$/s.test(flag)) return flag;
  throw new BadInput(`"${flag}" is not a flag. Write --name or --name=value`);
}

export class Conflict extends BadInput {}

/** Keeps one of each switch. `stated` has the switches by the mitigation that asks for them. */
export function mergeSwitches(stated: [string, string[]][], parse = parseItem): string[] {
  const kept = new Map<string, Switch & { text: string; owner: string }>();
  for (const [owner, texts] of stated) {
    for (const text of texts.flatMap(itemsOf)) {
      const parsed = parse(text);
      const key = `${parsed.kind} ${parsed.name}`;
      const first = kept.get(key) ?? { ...parsed, text, owner };
      if (first.value !== parsed.value) {
        throw new Conflict(`${first.owner} needs ${first.text} where ${owner} needs ${text}`);
      }
      kept.set(key, first);
    }
  }
  return withListsJoined([...kept.values()].map(({ text }) => text));
}
