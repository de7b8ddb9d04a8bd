// Programs choose their unit by the size of the figure, so two arms may print different ones.

const seconds: [RegExp, number][] = [
  [/^(ps|picos\w*)$/, 1e-12],
  [/^(ns|nsecs?|nanos\w*)$/, 1e-9],
  [/^([uµμ]s|[uµμ]secs?|micros\w*)$/, 1e-6],
  [/^(ms|msecs?|millis\w*)$/, 1e-3],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
];

const prefixes: Record<string, number> = {
  ...{ k: 1e3, K: 1e3, M: 1e6, G: 1e9, T: 1e12 },
  ...{ Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 },
  ...{ thousand: 1e3, million: 1e6, billion: 1e9 },
};
const prefix =
  /^(?:[KMGT]i(?=[Bb])|[kKMGT](?=$|[ /Bb]|op|it|req|Hz|F[Ll]|flop|[a-zI][pP][sS])|thousand|[mb]illion)/;

/** How many of `base` it is. Without a size, it is no unit that we know. */
function parseUnit(unit: string): { base: string; size?: number } {
  const [first = "", ...per] = unit.split("/");
  const time = seconds.find(([names]) =>
    names.test(first.length > 2 ? first.toLowerCase() : first),
  );
  if (time) return { base: ["s", ...per].join("/"), size: time[1] };
  const [own = ""] = prefix.exec(unit) ?? [];
  const base = unit.slice(own.length).trim();
  // A program's MB, or M/s, may be 1000 of the unit below, or 1024.
  if (/^[B/]/.test(base) && own.length === 1) return { base: unit, size: 1 };
  return { base, size: prefixes[own] ?? (per.length > 0 ? 1 : undefined) };
}

/** What turns a figure in one unit into the other. Undefined if they cannot be compared. */
export function factorBetween(from: string, to: string): number | undefined {
  const [own, other] = [parseUnit(from), parseUnit(to)];
  // Words that are no units may be anything, such as an arm's name.
  if (own.size === undefined && other.size === undefined) {
    const [stem, otherStem] = [from, to].map((unit) => unit.replace(/^[kKMGT]/, ""));
    return from !== to && stem === otherStem ? undefined : 1;
  }
  // A bare prefix hides the word after it.
  const isBare = [own, other].some(({ base, size }) => base === "" && size !== undefined);
  const isTime = [own, other].some(({ base }) => /^s(\/|$)/.test(base));
  if (own.base !== other.base && (!isBare || isTime)) return undefined;
  return (own.size ?? 1) / (other.size ?? 1);
}
