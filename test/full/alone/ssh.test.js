import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { findBuiltD8 } from "../../../dist/engines/d8/build.js";
import { readAllRecords } from "../../../dist/records/folder.js";
import { readRoster } from "../../../dist/records/roster.js";
import { readIfPossible } from "../../../dist/system/files.js";
import { treeOf } from "../../../dist/system/process-tree.js";
import { folderOf, reportOn, scratchFile, scratchFolder } from "../../support/cli.js";
import { fleetOf, when } from "../../support/fleet.js";
import { skipFileIfLacking } from "../../support/programs.js";
import { startSshd } from "../../support/servers.js";
import { until } from "../../support/wait.js";

await skipFileIfLacking("ssh", "sshd");

const sshd = await startSshd();
after(() => sshd.stop());

// Every test shares it, and so is sent little.
const folder = `-a "host's" $(touch x) földer:%j`;
const root = join(sshd.home, folder);
const hostsOf = (...hosts) => ({ defaults: { "ssh-config": sshd.config, folder }, hosts });
const running = /running, [1-9]/;

function runFolderOf({ out }) {
  const { id, hosts } = readRoster(out);
  return join(root, "runs", `${id}-${hosts[0].key}`);
}
const pidOf = (fleet) => Number(readFileSync(join(runFolderOf(fleet), "pid"), "utf8"));

test("a connection that is cut in mid-transfer leaves nothing half sent", async () => {
  const fleet = fleetOf(hostsOf("a"));
  const drafts = () => readdirSync(root).filter((name) => name.startsWith(".draft"));
  const cut = async ({ pid }) => {
    await until(() => drafts().length > 0, "the transfer");
    for (const ssh of treeOf(pid).filter((each) => each !== pid)) process.kill(ssh, "SIGKILL");
  };
  const first = await fleet.run(when(/sending/, cut));
  assert.equal(first.status, 3);
  assert.match(first.stderr, /a: unreachable/);
  await until(() => drafts().length === 0, "the draft to go");
  assert.ok(!existsSync(join(root, "programs")));
  fleet.assertWhole(await fleet.run());
});

test("a study goes whole to each host, past those that cannot be reached", async () => {
  const label = `=1 "Old" <b>'s`;
  const fleet = fleetOf(
    hostsOf({ ssh: "a", label }, "closed", "stranger", "-oProxyCommand=touch y"),
  );
  const { status, stdout, stderr } = await fleet.run();
  assert.equal(status, 3, stderr);
  assert.doesNotMatch(stderr, /sending/);
  assert.match(stderr, /closed: unreachable: .*refused/);
  assert.match(stderr, /stranger: unreachable: Host key verification failed/);
  assert.match(stdout, /no results from closed, stranger and -oProxyCommand=touch y/);
  const { hosts, effects, missingHosts } = await reportOn(fleet.out);
  assert.deepEqual(
    [hosts.length, hosts[0].title, effects[0].blocks, missingHosts.length],
    [1, label, 2, 3],
  );
  assert.deepEqual([readdirSync(sshd.home), existsSync(join(fleet.cwd, "y"))], [[folder], false]);
});

test("a hosts line's key is the one that logs in, and the records say which spectax sent it", async () => {
  const key = join(scratchFolder(), "rented key");
  execFileSync("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", key]);
  const usual = readFileSync(sshd.keys);
  writeFileSync(sshd.keys, readFileSync(`${key}.pub`));
  try {
    assert.match((await fleetOf(hostsOf("a")).run()).stderr, /Permission denied/);
    const fleet = fleetOf(hostsOf(`ssh -i "${key}" a`));
    fleet.assertWhole(await fleet.run());
    const { spectax, studies } = await reportOn(fleet.out);
    assert.deepEqual(studies[0].versions, [spectax]);
  } finally {
    writeFileSync(sshd.keys, usual);
  }
});

test("the host goes on when the controller is killed, and the same command collects", async () => {
  const fleet = fleetOf(hostsOf("a"), { blocks: 8 });
  await fleet.run(when(running, (child) => child.kill("SIGKILL")));
  assert.ok(fleet.collected() < 8);
  const { standings } = JSON.parse((await fleet.command(["status", "out", "--json"])).stdout);
  assert.equal(standings[0].blocks + standings[0].blocksLeft, 8);
  fleet.assertWhole(await fleet.run());
  assert.equal(readAllRecords(fleet.out).length, 1);
  assert.match(
    (await fleet.command(["status", "out"])).stdout,
    /^a +os on native +8 of 8 .* finished$/m,
  );
});

test("a run that is killed on its host resumes, even once the host has lost its records", async () => {
  const fleet = fleetOf(hostsOf("a"), { blocks: 8 });
  const first = await fleet.run(when(running, () => process.kill(pidOf(fleet), "SIGKILL")));
  assert.equal(first.status, 3);
  assert.ok(fleet.collected() < 8);
  rmSync(runFolderOf(fleet), { recursive: true });
  fleet.assertWhole(await fleet.run());
  assert.equal(readAllRecords(fleet.out).length, 2);
});

test("Ctrl-C detaches, stop stops, and more blocks can be added", async () => {
  const fleet = fleetOf(hostsOf("a"), { blocks: 1000 });
  const detached = await fleet.run(when(running, (child) => child.kill("SIGINT")));
  assert.deepEqual([detached.status, /The hosts go on/.test(detached.stderr)], [3, true]);
  const pid = pidOf(fleet);
  assert.match((await fleet.command(["status", "out"])).stdout, / \d+ of 1000 .* min +running$/m);
  assert.equal((await fleet.command(["stop", "out"])).status, 0);
  await until(() => readIfPossible(`/proc/${pid}/cmdline`) === null, "the run to end");
  assert.match((await fleet.command(["status", "out"])).stdout, /stopped/);
  const blocks = fleet.collected() + 1;
  fleet.assertWhole(await fleet.run({}, "--blocks", `${blocks}`), 1, blocks);

  const elsewhere = { env: { XDG_CACHE_HOME: scratchFolder() } };
  assert.match((await fleet.command(["stop", "out"], elsewhere)).stderr, /no study that you ran/);

  const other = await fleet.run({}, "--seed", "2");
  assert.deepEqual([other.status, /differs in its seed/.test(other.stderr)], [2, true]);
});

test("status has a row for a part that is not begun", async () => {
  const parts = "parts: [{ suite: os:null-call }, { suite: os:read-small }]\nmitigations: none";
  const fleet = fleetOf(hostsOf("a"), { blocks: 1000, study: [scratchFile("two.yaml", parts)] });
  await fleet.run(when(running, (child) => child.kill("SIGINT")));
  const pid = pidOf(fleet);
  const { stdout } = await fleet.command(["status", "out"]);
  await fleet.command(["stop", "out"]);
  await until(() => readIfPossible(`/proc/${pid}/cmdline`) === null, "the run to end");
  assert.match(stdout, /^a +os on native +\d+ of 1000 .*\na +not begun +0 /m);
});

test("a dry run does not ask that this machine can toggle what the hosts are to", async () => {
  // Lockstep can never have stibp, whatever the kernel.
  const study = ["--engine", "node", "--suite", "micro:branch", "--mitigation", "stibp,jitless"];
  const { status, stdout } = await fleetOf(hostsOf("a"), { study }).run({}, "--dry-run");
  assert.deepEqual([status, /^# jitless$/m.test(stdout)], [0, true]);
});

test("a damaged file on a host is sent again, and a script runs in the Node that was sent", async () => {
  const tool = join(
    root,
    "tools",
    readdirSync(join(root, "tools")).find((name) => name.startsWith("launcher")),
  );
  const sound = readFileSync(tool);
  appendFileSync(tool, "damage");
  const script = scratchFile(
    "-it's a test.js",
    `const isSent = process.env.SPECTAX_HOST_FOLDER !== undefined;
     if (isSent && !process.execPath.endsWith("/libraries/ld.so")) throw new Error("not sent");
     function run() { return Math.random(); }`,
  );
  const fleet = fleetOf(hostsOf("a"), {
    blocks: 1,
    study: ["--engine", "node", "--script", script, "--mitigation", "none"],
  });
  fleet.assertWhole(await fleet.run());
  assert.deepEqual(readFileSync(tool), sound);
});

test("a module is sent with its imports", async () => {
  const folder = folderOf({
    "x.ts": 'import words from "./words.json"; export const run = (): string => words.join();',
    "words.json": '["a", "b"]',
  });
  const fleet = fleetOf(hostsOf("a"), {
    blocks: 1,
    study: ["--engine", "node", "--script", join(folder, "x.ts"), "--mitigation", "none"],
  });
  fleet.assertWhole(await fleet.run());
});

test("nothing that the studies left on the host is open to its other users", () => {
  const names = readdirSync(root, { recursive: true });
  assert.ok(["files", "runs", "scripts"].every((name) => names.includes(name)));
  assert.deepEqual(
    names.filter((name) => statSync(join(root, name)).mode & 0o077),
    [],
  );
});

test("a host's own Node can be named, and one that does not run is that host's failure", async () => {
  const fleet = fleetOf(
    hostsOf({ ssh: "a", node: process.execPath }, { ssh: "b", node: "/no/node" }),
  );
  const { status, stderr } = await fleet.run();
  assert.equal(status, 1);
  assert.match(stderr, /a: finished/);
  assert.match(stderr, /b: failed: [^]*No Node 20 or later runs on this Linux/);
  assert.equal(readAllRecords(fleet.out)[0].sitting.host.node, process.version);
});

const skip = !findBuiltD8() && !process.env.SPECTAX_REQUIRE_ENGINE && "d8 is not built";

test("the patched d8 travels with its blobs, and is proved on the host", { skip }, async () => {
  const study = ["--suite", "micro:indexed-load", "--mitigation", "index-masking"];
  const fleet = fleetOf(hostsOf("a"), { study });
  fleet.assertWhole(await fleet.run());
  const { studies } = await reportOn(fleet.out);
  assert.deepEqual(
    [studies[0].engine.hash, studies[0].proofs[0].proof],
    [findBuiltD8().hash, "verified"],
  );
  assert.ok(!existsSync(join(root, "engines", findBuiltD8().hash, "mksnapshot")));
});

test("tenants are served on a host, which is sent the dispatcher", async () => {
  const script = scratchFile("x.js", "function run() { return Math.random() }");
  const study = ["--engine", "node", "--script", script, "--mitigation", "site-isolation"];
  const fleet = fleetOf(hostsOf("a"), { study, blocks: 1 });
  fleet.assertWhole(await fleet.run({}, "--tenants", "2"));
  const [{ tenants, proofs }] = (await reportOn(fleet.out)).studies;
  assert.deepEqual([tenants.count, proofs[0].proof], [2, "verified"]);
});

test("a held mitigation has its blobs on the host, and is proved there", { skip }, async () => {
  const study = ["--suite", "micro:indexed-load", "--mitigation", "pointer-poisoning"];
  const fleet = fleetOf(hostsOf("a"), { study, blocks: 1 });
  fleet.assertWhole(await fleet.run({}, "--hold", "index-masking"));
  const [{ held, proofs }] = (await reportOn(fleet.out)).studies;
  assert.deepEqual(
    [held, proofs[0].proof, proofs[0].isHeld],
    [["index-masking"], "verified", true],
  );
  assert.match((await fleet.run()).stderr, /holds a study that differs in its hold/);
});

const withConfig = (lines) => ({
  ssh: "a",
  "ssh-config": scratchFile("config", `${lines}\n${readFileSync(sshd.config, "utf8")}`),
});

test("a config that is made for interactive logins still connects", async () => {
  for (const lines of [
    "RemoteCommand tmux attach\nRequestTTY force\nStdinNull yes\nPermitLocalCommand yes\nLocalCommand cat",
    "SessionType none\nForkAfterAuthentication yes",
  ]) {
    const fleet = fleetOf(hostsOf(withConfig(lines)), { blocks: 1 });
    fleet.assertWhole(await fleet.run());
  }
});

test("a login may print after the command and read some input, and worse is named", async (t) => {
  const loginWith = (script) => {
    const command = `${script}; sh -c "$SSH_ORIGINAL_COMMAND"; s=$?; echo Goodbye; exit $s`;
    writeFileSync(sshd.keys, `command="${command.replaceAll('"', '\\"')}" ${key}`);
    const fleet = fleetOf(hostsOf("a"), { blocks: 1 });
    return fleet.run().then((outcome) => ({ fleet, ...outcome }));
  };
  const key = readFileSync(sshd.keys, "utf8");
  t.after(() => writeFileSync(sshd.keys, key));
  const { fleet, ...outcome } = await loginWith("read answer; head -n 1");
  fleet.assertWhole(outcome);
  assert.match((await loginWith("cat >/dev/null")).stderr, /a: failed: its login script reads all/);
  assert.match((await loginWith("exec bash")).stderr, /a: failed: it did not run our command/);
});

test("doctor gives one table of the hosts", async () => {
  const fleet = fleetOf(hostsOf("a", "b", "c", "closed"));
  writeFileSync(join(sshd.home, ".bashrc"), "echo a login script prints this\n");
  const { status, stdout } = await fleet.command([
    "doctor",
    "--hosts",
    "hosts.yaml",
    "--engine",
    "node",
  ]);
  assert.equal(status, 1);
  assert.match(stdout, /^Host +CPU +CPUs +Kernel .* node +ssbd +stibp +Hazards\na .*\nb .*\nc /);
  assert.match(stdout, /- closed: unreachable[^]*- a, b and c are one machine/);
});
