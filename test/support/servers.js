// A real sshd and a real Slurm, private to one test file, on loopback.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { ensureLauncher } from "../../dist/system/launcher.js";
import { isRoot } from "../../dist/system/platform.js";
import { attempt, onPath } from "../../dist/system/programs.js";
import { scratchFolder } from "./cli.js";
import { until } from "./wait.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Under the launcher, which ends all that it started, however the test ends. */
export async function daemon([name, ...args], env = {}) {
  const child = spawn(await ensureLauncher(), ["--keep", "--", onPath(name), ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const closed = once(child, "exit");
  return { pid: child.pid, log: () => log, stop: () => child.kill() && closed };
}

/** Every name leads to it, by the `config` that it returns. Its logins have `home` for theirs. */
export async function startSshd(env = {}) {
  if (isRoot()) mkdirSync("/run/sshd", { recursive: true });
  const [folder, home, port] = [scratchFolder(), scratchFolder(), await freePort()];
  const path = (name) => join(folder, name);
  for (const key of ["host", "user"])
    execFileSync("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", path(key)]);
  const variables = Object.entries({ HOME: home, ...env }).map(
    ([name, value]) => `${name}=${value}`,
  );
  writeFileSync(
    path("sshd_config"),
    `ListenAddress 127.0.0.1:${port}\nHostKey ${path("host")}\nAuthorizedKeysFile ${path("user.pub")}\n` +
      `PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nSetEnv ${variables.join(" ")}\n`,
  );
  writeFileSync(path("known_hosts"), `test ${readFileSync(path("host.pub"), "utf8")}`);
  writeFileSync(
    path("config"),
    `Host closed\n  Port ${await freePort()}\nHost stranger\n  HostKeyAlias stranger\n` +
      `Host *\n  HostName 127.0.0.1\n  Port ${port}\n  HostKeyAlias test\n  IdentityFile ${path("user")}\n` +
      `  IdentitiesOnly yes\n  KexAlgorithms curve25519-sha256\n  UserKnownHostsFile ${path("known_hosts")}\n`,
  );
  const sshd = await daemon(["sshd", "-De", "-f", path("sshd_config")]);
  await until(() => sshd.log().includes("listening"), "sshd", 20);
  return { ...sshd, config: path("config"), keys: path("user.pub"), home };
}

/** Two nodes, n1 with the feature "old" and n2 with "new". It needs root. */
export async function startSlurm() {
  const folder = scratchFolder();
  const path = (name) => join(folder, name);
  for (const name of ["state", "n1", "n2"]) mkdirSync(path(name));
  writeFileSync(path("munge.key"), randomBytes(128));
  chmodSync(path("munge.key"), 0o600);
  const node = async (name, feature) =>
    `NodeName=${name} NodeAddr=127.0.0.1 NodeHostname=localhost-${name} Port=${await freePort()} CPUs=1 Features=${feature}`;
  const settings = [
    "ClusterName=test",
    `SlurmctldHost=${hostname().split(".")[0]}(127.0.0.1)`,
    `SlurmctldPort=${await freePort()}`,
    `SlurmUser=${userInfo().username}`,
    `AuthInfo=socket=${path("munge.socket")},cred_expire=5`,
    "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny",
    "ProctrackType=proctrack/linuxproc",
    "TaskPlugin=task/none",
    "MpiDefault=none",
    "SlurmdParameters=config_overrides",
    "SchedulerParameters=batch_sched_delay=0,sched_interval=1",
    "ReturnToService=2",
    `StateSaveLocation=${path("state")}`,
    `SlurmdSpoolDir=${path("%n")}`,
    `SlurmctldPidFile=${path("slurmctld.pid")}`,
    `SlurmdPidFile=${path("%n.pid")}`,
    await node("n1", "old"),
    await node("n2", "new"),
    "PartitionName=all Nodes=n1,n2 Default=YES State=UP",
  ];
  writeFileSync(path("slurm.conf"), `${settings.join("\n")}\n`);
  const env = { SLURM_CONF: path("slurm.conf") };
  const files = [
    "socket=munge.socket",
    "key-file=munge.key",
    "pid-file=munge.pid",
    "seed-file=munge.seed",
  ];
  const daemons = [
    await daemon([
      "munged",
      "-Ff",
      ...files.map((each) => `--${each.replace("=", `=${folder}/`)}`),
    ]),
  ];
  await until(() => daemons[0].log().includes("Created"), "munged", 20);
  daemons.push(await daemon(["slurmctld", "-D"], env));
  for (const name of ["n1", "n2"]) daemons.push(await daemon(["slurmd", "-D", "-N", name], env));

  const ask = async (...argv) =>
    (await attempt(argv, { env: { ...process.env, ...env } })).stdout.trim();
  const stop = () => Promise.all(daemons.map((each) => each.stop()));
  await until(async () => (await ask("sinfo", "-ho", "%D %T")) === "2 idle", "Slurm", 60).catch(
    async (error) => {
      await stop();
      throw new Error(`${error.message}\n${daemons.map((each) => each.log()).join("\n")}`);
    },
  );
  return { env, ask, stop };
}
