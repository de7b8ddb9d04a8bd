// The file that --hosts names. docs/reference.md describes it.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { range } from "d3-array";
import { z } from "zod";
import { engineKinds, traitsOfEngine } from "../engines/index.js";
import { lines } from "../records/format.js";
import type { FleetHost } from "../records/roster.js";
import { pathFrom } from "../study/study-file.js";
import { filled, listOf, mapping, oneOf, orEmpty, whole } from "../study/user-schema.js";
import { BadInput } from "../system/errors.js";
import { hashOf } from "../system/hash.js";
import { slugOf } from "../system/names.js";
import { printable } from "../system/text.js";
import { type UserFile, readText, readUserYaml } from "../system/user-yaml.js";
import { destinationOf, destinationsIn, wordsOf } from "./destinations.js";

const mostHosts = 1000;

const enginesOfHosts = Object.keys(engineKinds).filter((name) => !traitsOfEngine(name).travels);

/** Each goes to a host as a line. */
const word = filled.regex(/^\P{Cc}*$/u, "it has a line break or another control character");

const settings = mapping({
  ssh: word,
  identity: word,
  "ssh-config": word,
  "slurm-node": word,
  constraint: word,
  sbatch: listOf(word, wordsOf),
  folder: word,
  node: word,
  browsers: orEmpty(z.partialRecord(oneOf("browser", enginesOfHosts), word)),
  label: word,
  microarchitecture: word,
  year: whole(1990),
  line: oneOf("line", lines),
}).partial();
type Settings = z.infer<typeof settings>;

const entry = z.preprocess(
  (value) => (typeof value === "string" ? { ssh: value } : value),
  settings,
);

const fileSchema = z.preprocess(
  (value) => (Array.isArray(value) ? { hosts: value } : value),
  mapping({
    version: z.literal("1", "this spectax reads version 1").optional(),
    defaults: orEmpty(settings).optional(),
    hosts: z.preprocess(
      (value) => (typeof value === "string" ? value.split(",") : value),
      z.array(entry, { error: "it should be a list" }),
    ),
  }),
);

/** Names alone, a line each, are not YAML. */
function readNames(file: string): UserFile<z.infer<typeof fileSchema>> | undefined {
  const rows = readText(file)
    .split("\n")
    .map((line, n) => ({ text: line.replace(/(^|\s)#.*/, "").trim(), n }))
    .filter(({ text }) => text);
  if (rows.some(({ text }) => /^(- |-$|[[{`]|---)|:(\s|$)/.test(text))) return undefined;
  const named = rows.flatMap(({ text, n }) => {
    const destinations = destinationsIn(text);
    if (destinations) return destinations.map((destination) => ({ destination, n }));
    throw new BadInput(
      `${file}, line ${n + 1}: "${printable(text)}" is not one host, or hosts with commas between them. ` +
        "A line may have ssh's -i, -l and -p. Put its other options in its config, and a description after #",
    );
  });
  return {
    value: { hosts: named.map(({ destination }) => destination) },
    placeOf: ([, index]) => `${file}, line ${(named[index as number]?.n ?? 0) + 1}`,
  };
}

/** Slurm's way to name several nodes: "a,n[01-03,7]". */
export function expandNodes(list: string): string[] {
  return (list.match(/(?:[^,[]|\[[^\]]*\]?)+/g) ?? []).flatMap((item) => {
    const [, before, inside, after = ""] = /^([^[]*)\[([\d,-]+)\](.*)/.exec(item.trim()) ?? [];
    if (inside === undefined) return [item.trim()];
    const numbers = inside.split(",").flatMap((span) => {
      const [first = "", last = first] = span.split("-");
      const count = Math.min(Number(last) - Number(first), mostHosts) + 1;
      return range(count).map((n) => String(Number(first) + n).padStart(first.length, "0"));
    });
    const rests = after ? expandNodes(after) : [""];
    return numbers
      .flatMap((number) => rests.map((rest) => before + number + rest))
      .slice(0, mostHosts + 1);
  });
}

function hostOf(given: Settings, base: string): FleetHost {
  const { ssh, identity } = { ...given, ...(given.ssh && destinationOf(given.ssh)) };
  const { "slurm-node": node, constraint, sbatch = [], label, microarchitecture, year } = given;
  const folder = (given.folder ?? ".cache/spectax-host").replace(/^~(\/+|$)/, "./");
  const isSlurm = (node ?? constraint) !== undefined;
  const name = node ?? constraint ?? ssh ?? "";
  const slurm = [
    ...sbatch,
    ...(node === undefined ? [] : [`--nodelist=${node}`]),
    ...(constraint === undefined ? [] : [`--constraint=${constraint}`]),
  ];
  return {
    key: `${slugOf(name).slice(0, 30)}-${hashOf([ssh, node, constraint, folder]).slice(0, 6)}`,
    title: label ?? name,
    name: name.replace(/^ssh:\/\/(.*?)(:\d+)?$/, "$1").replace(/^.*@/, ""),
    given: { label, microarchitecture, year, line: given.line },
    ssh,
    identity: identity && pathFrom(base, identity),
    sshConfig: given["ssh-config"] && pathFrom(base, given["ssh-config"]),
    slurm: isSlurm ? slurm : undefined,
    folder,
    node: given.node,
    browsers: given.browsers ?? {},
  };
}

export function readHosts(file: string): FleetHost[] {
  const { value, placeOf } = readNames(file) ?? readUserYaml(file, fileSchema);
  const seen = new Set<string>();
  const hosts = value.hosts.flatMap((own, index) => {
    const refuse = (why: string): never => {
      throw new BadInput(`${placeOf(["hosts", index])}: ${why}`);
    };
    const given = { ...value.defaults, ...own };
    const { ssh, "slurm-node": list, constraint, label } = given;
    if ((ssh ?? list ?? constraint) === undefined)
      refuse("a host needs ssh, slurm-node or constraint");
    if (own.sbatch && (list ?? constraint) === undefined)
      refuse("sbatch needs slurm-node or constraint");
    const unfollowable = given.sbatch?.find((option) =>
      /^(-[MaW]|--(clusters?|array|wait)(=|$))/.test(option),
    );
    if (unfollowable) refuse(`spectax could not follow a job that has ${unfollowable}`);
    const nodes = list === undefined ? [undefined] : expandNodes(list);
    if (nodes.length === 0) refuse(`${list} names no node`);
    return nodes.map((node) => {
      const named = nodes.length > 1 && label ? `${label} ${node}` : label;
      const host = hostOf({ ...given, "slurm-node": node, label: named }, dirname(resolve(file)));
      // ssh would only warn, and then say that permission is denied.
      if (host.identity && !existsSync(host.identity))
        refuse(`there is no key at ${host.identity}`);
      if (seen.has(host.key)) refuse(`${host.title} is given twice`);
      if (seen.add(host.key).size > mostHosts) refuse(`a study has at most ${mostHosts} hosts`);
      return host;
    });
  });
  if (hosts.length === 0) throw new BadInput(`${file} names no host`);
  return hosts;
}
