// Hosts that share no network stack, name, user or writable folder. It needs root, and leaves the
// machine's own network alone: the controller has a namespace too.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { inCache, inProject } from "../../dist/system/paths.js";
import { findPrograms, onPath } from "../../dist/system/programs.js";
import { commandLine } from "../../dist/system/text.js";
import { scratchFolder } from "./cli.js";
import { daemon } from "./servers.js";
import { until } from "./wait.js";

async function startNamespace(daemons, ...kinds) {
  const holder = await daemon(["unshare", ...kinds, "sh", "-c", "echo $$ >&2; exec sleep 1h"]);
  daemons.push(holder);
  await until(() => /^\d+\n/.test(holder.log()), "a namespace", 20);
  const pid = holder.log().trim();
  const enter = [onPath("nsenter"), `--target=${pid}`, ...kinds];
  const run = (script) =>
    execFileSync(enter[0], [...enter.slice(1), "sh", "-ec", script], { encoding: "utf8" });
  return { pid, enter, run };
}

/** Its own Node, if it has one, is /run/node. */
function furnishing({ name, hasNode }, id, address, keys) {
  const hidden = ["/home", homedir(), tmpdir(), inProject(), inCache()];
  const nodes = [process.execPath, ...findPrograms("node"), ...findPrograms("nodejs")];
  return `hostname ${name}-host
    ip address add ${address}/30 dev eth0 && ip link set eth0 up
    mount -t tmpfs -o mode=755 none /run && mkdir /run/sshd && cp ${commandLine([keys])}/* /run
    ${hasNode ? `touch /run/node && mount --bind ${commandLine([process.execPath])} /run/node` : ""}
    for each in ${commandLine(hidden)}; do [ ! -d "$each" ] || mount -t tmpfs none "$each"; done
    for each in ${commandLine(nodes)}; do [ ! -x "$each" ] || mount --bind /dev/null "$each"; done
    grep -E '^(root|sshd):' /etc/passwd >/run/passwd
    echo '${name}:*:${id}:${id}::/home/${name}:/bin/sh' >>/run/passwd
    mount --bind /run/passwd /etc/passwd && chmod 644 /run/passwd /run/user.pub
    install -d -o ${id} -g ${id} /home/${name}`;
}

/** Each host is reached by its name, with the ssh `config`, by a program that runs `under` these words. */
export async function startNetwork(hosts) {
  const [keys, daemons] = [scratchFolder(), []];
  const stop = () => Promise.all(daemons.map((each) => each.stop()));
  const path = (name) => join(keys, name);
  for (const key of ["host", "user"])
    execFileSync("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", path(key)]);
  writeFileSync(path("known"), `test ${readFileSync(path("host.pub"), "utf8")}`);
  const config = [];
  const runs = {};
  try {
    const controller = await startNamespace(daemons, "--net");
    for (const [n, host] of hosts.entries()) {
      const { name } = host;
      const [near, far] = [1, 2].map((end) => `192.0.2.${4 * n + end}`);
      const { pid, enter, run } = await startNamespace(daemons, "--net", "--mount", "--uts");
      controller.run(`ip link add ${name} type veth peer name eth0 netns ${pid}
        ip address add ${near}/30 dev ${name} && ip link set ${name} up`);
      run(furnishing(host, 61000 + n, far, keys));
      const options = [
        `ListenAddress=${far}`,
        "HostKey=/run/host",
        "AuthorizedKeysFile=/run/user.pub",
        "PidFile=none",
        "UsePAM=no",
      ];
      const sshd = await daemon([
        ...enter,
        onPath("sshd"),
        "-Def",
        "/dev/null",
        ...options.map((each) => `-o${each}`),
      ]);
      daemons.push(sshd);
      await until(() => sshd.log().includes("listening"), "sshd", 20);
      config.push(`Host ${name}\n  HostName ${far}\n  User ${name}`);
      runs[name] = run;
    }
    const common = `Host *\n  HostKeyAlias test\n  IdentityFile ${path("user")}\n  UserKnownHostsFile ${path("known")}\n  ServerAliveInterval 2`;
    writeFileSync(path("config"), [...config, common].join("\n"));
    const setLink = (name, state) => controller.run(`ip link set ${name} ${state}`);
    return { config: path("config"), under: controller.enter, runs, setLink, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
