// Seeded damage to a file: to its bytes, its lines, and the values in its JSON.

const awkward = [
  ...[null, true, 0, -1, 0.5, 1e308, 1e-320, 2 ** 53, "", " ", "__proto__", "constructor"],
  ...["baseline", "total", "../..", "\0", "x".repeat(5000), "http://[", [], [[]], [0], {}],
];
const marks = [
  "\n",
  "\r",
  "\0",
  ": ",
  "- ",
  "[",
  "]",
  "{",
  "}",
  ",",
  '"',
  "'",
  "&a ",
  "*a",
  "#",
  "---\n",
  "9999999999",
  "-p ",
  "@",
  "!!",
];

export function mutatorOf(random) {
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];

  function ofValue(value) {
    const keys = value && typeof value === "object" ? Object.keys(value) : [];
    if (keys.length === 0 || random() < 0.1) return pick(awkward);
    const [key, copy] = [pick(keys), structuredClone(value)];
    const change = random();
    if (change < 0.1) Array.isArray(copy) ? copy.splice(key, 1) : delete copy[key];
    else if (change < 0.2) copy[key] = value[pick(keys)];
    else copy[key] = ofValue(value[key]);
    return copy;
  }

  function ofLines(bytes) {
    const lines = bytes.toString("latin1").split("\n");
    const at = random() < 0.5 ? 0 : below(lines.length);
    try {
      if (random() < 0.8) lines[at] = JSON.stringify(ofValue(JSON.parse(lines[at])));
      else throw new SyntaxError();
    } catch {
      lines.splice(below(lines.length), below(2), ...(below(2) ? [pick(lines)] : []));
    }
    return Buffer.from(lines.join("\n"), "latin1");
  }

  function ofBytes(bytes) {
    const at = below(bytes.length);
    const put = Buffer.from(pick([[below(256)], pick(marks), bytes.subarray(below(at), at), []]));
    return Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + pick([0, 1, 9, 1e9]))]);
  }

  return (bytes) =>
    Array.from({ length: 1 + below(3) }).reduce(
      (own) => pick([ofLines, ofLines, ofBytes])(own),
      bytes,
    );
}
