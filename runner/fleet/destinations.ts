// Hosts as people write them down, in the form that ssh takes as one word.

import { isIP } from "node:net";
import { parseArgs } from "node:util";
import { split as splitWords } from "shlex";

export interface Destination {
  ssh: string;
  /** The file of the private key. */
  identity?: string;
}

/** As a shell would split it, with nothing expanded. A backslash or a lone quote is plain text. */
export const wordsOf = (line: string): string[] =>
  splitWords(line.replace(/'[^']*'|"[^"]*"|(['"\\])/g, (all, plain) => (plain ? `\\${all}` : all)));

const options = { p: { type: "string" }, l: { type: "string" }, i: { type: "string" } } as const;

function withUserAndPort(given: string, user?: string, givenPort?: string): string | undefined {
  if (given.startsWith("ssh://")) return (user ?? givenPort) === undefined ? given : undefined;
  const [, place = given, port = givenPort] = /^([^:]+|(?:.*@)?\[.*\]):(\d+)$/.exec(given) ?? [];
  const whole = user === undefined ? place : `${user}@${place.replace(/^.*@/, "")}`;
  if (port === undefined) return whole;
  return `ssh://${whole.replace(/(?<=^|@)[^@[]*:.*/, "[$&]")}:${port}`;
}

/** A destination, or an ssh command that has only a user, a port and a key beside one. */
export function destinationOf(text: string): Destination | undefined {
  const args = wordsOf(text.replace(/^\s*ssh\s+(?=\S)/, ""));
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === "option");
  const { p: port, l: user, i: identity } = values as Record<string, string | undefined>;
  const [host = "", ...others] = positionals;
  const isPlain =
    given.every(({ name, value }) => name in options && value) &&
    given.length === Object.keys(values).length &&
    others.length === 0 &&
    /^[^\s\p{Cc}-][^\s\p{Cc}]*$/u.test(host) &&
    /^\d+$/.test(port ?? "22") &&
    /^\w[\w.-]*$/.test(user ?? "me");
  const ssh = isPlain && withUserAndPort(host, user, port);
  return ssh ? { ssh, ...(identity && { identity }) } : undefined;
}

/** Words that are apart only by spaces may be a description, or a line of /etc/hosts. */
const areAllHosts = (words: string[]): boolean =>
  words.every((word) => /^[a-z][\w.@-]*$/.test(word) && /[\d.@]/.test(word)) ||
  words.every((word) => isIP(word));

/** Those of one line of a plain file. Undefined if it may be something else. */
export function destinationsIn(line: string): Destination[] | undefined {
  const items = (line.match(/(?:'[^']*'|"[^"]*"|[^,])+/g) ?? []).map((item) => item.trim());
  const found = items.filter(Boolean).flatMap((item) => {
    const words = item.split(/\s+/);
    return destinationOf(item) ?? (areAllHosts(words) ? words.map(destinationOf) : undefined);
  });
  return found.every((each) => each !== undefined) ? found : undefined;
}
