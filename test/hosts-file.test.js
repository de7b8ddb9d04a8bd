import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "shell-quote";
import { markDifferences } from "../dist/commands/doctor-of-hosts.js";
import { expandNodes, readHosts } from "../dist/fleet/hosts-file.js";
import { sourcesFor } from "../dist/fleet/kit.js";
import { packagesOf } from "../dist/fleet/packages.js";
import { findStudy } from "../dist/study/study-file.js";
import { inCache } from "../dist/system/paths.js";
import { onPath } from "../dist/system/programs.js";
import { commandKind } from "../dist/workloads/command.js";
import { folderOf, scratchFile, spectax } from "./support/cli.js";

const hostsIn = (text) => readHosts(scratchFile("my hosts.txt", text));

const spellings = {
  "a name on each line": "# The lab\nalpha\n\nme@beta  # old\n",
  "a byte order mark and Windows line ends": "\ufeffalpha\r\nme@beta\r\n",
  "UTF-16": Buffer.from("\ufeffalpha\nme@beta", "utf16le"),
  "one line": "alpha, me@beta",
  "ssh commands": "ssh alpha\nssh -l me beta",
  "empty defaults": "defaults:\nhosts: [alpha, me@beta]",
  "a bare list": "- alpha\n- SSH: me@beta\n",
  "a list in one value": "Hosts: alpha, me@beta",
};
for (const [spelling, text] of Object.entries(spellings)) {
  test(`a hosts file may have ${spelling}`, () => {
    assert.deepEqual(
      hostsIn(text),
      hostsIn("version: 1\nhosts:\n  - ssh: alpha\n  - ssh: me@beta\n"),
    );
  });
}

test("one line may have several hosts, if commas or digits tell them from a description", () => {
  assert.deepEqual(hostsIn("# The lab\nalpha, beta\n"), hostsIn("alpha\nbeta"));
  assert.deepEqual(hostsIn("lab1 lab2"), hostsIn("lab1\nlab2"));
});

const mistakes = {
  "hosts:\n  - a\n  - shh: b\n": /line 3: .*Did you mean "ssh"/,
  "a\nb\na\n": /line 3: a is given twice/,
  "- label: x\n": /line 1: a host needs ssh, slurm-node or constraint/,
  '- ssh: "a\\nb"\n': /line 1: .*line break/,
  "- { ssh: a, sbatch: --time=1 }": /sbatch needs slurm-node or constraint/,
  "- slurm-node: n[1-99999999]": /at most 1000 hosts/,
  "- { constraint: a, sbatch: -M other }": /could not follow a job that has -M/,
  "lab1 old xeon": /line 1: "lab1 old xeon" is not one host/,
  "a\nlab1 Zen 4 desktop": /line 2: "lab1 Zen 4 desktop" is not one host/,
  "alpha old desktop\nbeta new laptop": /"alpha old desktop" is not one host/,
  "alpha old desktop": /line 1: "alpha old desktop" is not one host, or hosts with commas/,
  "ssh -J jump lab1": /"ssh -J jump lab1" is not one host/,
  "lab1 -i": /"lab1 -i" is not one host/,
  "lab1 -i a -i b": /"lab1 -i a -i b" is not one host/,
  "a\nssh -i key lab1": /line 2: there is no key at \/.*\/key$/,
  "192.0.2.1 lab1": /"192.0.2.1 lab1" is not one host/,
  "Host lab\n  User me": /line 1: "Host lab" is not one host/,
  "# Nothing\n": /names no host/,
};
for (const [text, message] of Object.entries(mistakes)) {
  test(`a hosts file is refused with ${message}`, () =>
    assert.throws(() => hostsIn(text), message));
}

test("a port is read however it is given, and a dry run names the hosts", async () => {
  const file = scratchFile("hosts", "me@lab1 -p 2222\nssh -p22 lab2\nlab3:23\n::1 -p 24\nn1 n2\n");
  assert.deepEqual(
    readHosts(file).map(({ ssh }) => ssh),
    ["ssh://me@lab1:2222", "ssh://lab2:22", "ssh://lab3:23", "ssh://[::1]:24", "n1", "n2"],
  );
  const { stdout } = await spectax(["run", "quick", "--hosts", file, "--dry-run"]);
  assert.equal(stdout.match(/^# Host .*: ssh \S+$/gm).length, 6);
});

test("a key is read however it is given, from the hosts file's folder or the home", async () => {
  const home = folderOf({
    "my, key.pem": "",
    key: "",
    hosts: `ssh -i "my, key.pem" me@a\nb -ikey -p 22, c\nd -i ~/key # rented\n`,
    "hosts.yaml": "defaults: { identity: key }\nhosts: [a, \"b -i 'my, key.pem'\"]",
  });
  const loginsIn = async (name) => {
    const args = ["run", "quick", "--hosts", `${home}/${name}`, "--dry-run"];
    const { stdout } = await spectax(args, { env: { HOME: home, XDG_CACHE_HOME: inCache("..") } });
    return stdout.match(/(?<=^# Host .*: ssh ).*/gm).map((line) => parse(line));
  };
  const [odd, plain] = ["my, key.pem", "key"].map((name) => ["-i", `${home}/${name}`]);
  assert.deepEqual(await loginsIn("hosts"), [
    [...odd, "me@a"],
    [...plain, "ssh://b:22"],
    ["c"],
    [...plain, "d"],
  ]);
  assert.deepEqual(await loginsIn("hosts.yaml"), [
    [...plain, "a"],
    [...odd, "b"],
  ]);
});

test("an Arm machine sends no tracer", () => {
  const hasTracer = (arch) => sourcesFor(arch).some((path) => path.endsWith("tracer.c"));
  assert.deepEqual(["x64", "arm64"].map(hasTracer), [true, false]);
});

test("Slurm's nodes may be a range, and each is a host", () => {
  assert.deepEqual(expandNodes("a,n[08-10,3]-ib"), ["a", "n08-ib", "n09-ib", "n10-ib", "n3-ib"]);
  const hosts = hostsIn("defaults: { sbatch: -p long --time=9 }\nhosts:\n  - slurm-node: n[1-2]\n");
  assert.deepEqual(hosts[1].slurm, ["-p", "long", "--time=9", "--nodelist=n2"]);
});

test("sbatch's options on one line are split as a shell would, but a lone quote is text", () => {
  const line = String.raw`-J "a b" --comment=it's --constraint=a&b --output=x\y`;
  assert.deepEqual(hostsIn(`- slurm-node: n\n  sbatch: ${line}`)[0].slurm, [
    ...["-J", "a b", "--comment=it's", "--constraint=a&b", "--output=x\\y", "--nodelist=n"],
  ]);
});

test("a command goes to hosts with each of its words whole", async () => {
  const command = `${onPath("true")} "it's" 'a b' c`;
  const [part] = findStudy("default", { command }).parts;
  const [program, ...args] = parse((await commandKind.bundle(new Map(), part)).command);
  assert.match(program, /^programs\/\w+\/true$/);
  assert.deepEqual(args, ["it's", "a b", "c"]);
});

test("doctor marks the values that differ from the commonest, or all where none is", () => {
  const rows = [
    ["156", "a"],
    ["156", "b"],
    ["140", "c"],
  ].map(([chromium, kernel]) => ({ chromium, kernel, smt: "on" }));
  assert.deepEqual(markDifferences(rows).map(Object.values), [
    ["156", "a *", "on"],
    ["156", "b *", "on"],
    ["140 *", "c *", "on"],
  ]);
});

test("packages are laid out so that each finds its own version, wherever they were installed", () => {
  const needing = (...names) =>
    JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, "*"])) });
  const top = folderOf({
    "node_modules/spectax/package.json": needing("a", "b"),
    "node_modules/spectax/node_modules/b/package.json": needing(),
    "node_modules/a/package.json": needing("b"),
    "node_modules/b/package.json": needing("a"),
    "node_modules/unused/package.json": needing(),
  });
  const layout = [...packagesOf(`${top}/node_modules/spectax`)].map(([place, folder]) => [
    place,
    folder.slice(top.length),
  ]);
  assert.deepEqual(layout, [
    ["node_modules/a", "/node_modules/a"],
    ["node_modules/b", "/node_modules/spectax/node_modules/b"],
    ["node_modules/a/node_modules/b", "/node_modules/b"],
  ]);
});
