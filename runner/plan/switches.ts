// Command-line switches as values, so that they can be merged and compared.

import { BadInput } from "../support/errors.js";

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

/** Each variable is a switch of its own. */
export function parseLauncherOption(option: string): Switch {
  const [, variable, value = false] = /^--env=([^=]*)(?:=(.*))?$/s.exec(option) ?? [];
  return variable === undefined ? parseFlag(option) : { name: `$${variable}`, value };
}

/** A flag must be one word, so that it can be passed exactly. */
export function checkFlag(flag: string): string {
  if (/\s--?[a-z]/i.test(flag))
    throw new BadInput(`"${flag}" is several flags. List them: [--a, --b]`);
  if (/^--?\w[\w.-]*(=.*)?$/s.test(flag)) return flag;
  throw new BadInput(`"${flag}" is not a flag. Write --name or --name=value`);
}

export class Conflict extends BadInput {}

/** Keeps one of each switch. `stated` has the switches by the mitigation that asks for them. */
export function mergeSwitches(stated: [string, string[]][], parse = parseFlag): string[] {
  const kept = new Map<string, Switch & { text: string; owner: string }>();
  for (const [owner, texts] of stated) {
    for (const text of texts) {
      const parsed = parse(text);
      const first = kept.get(parsed.name) ?? { ...parsed, text, owner };
      if (first.value !== parsed.value) {
        throw new Conflict(`${first.owner} needs ${first.text} where ${owner} needs ${text}`);
      }
      kept.set(parsed.name, first);
    }
  }
  return [...kept.values()].map(({ text }) => text);
}
