// The ssh command that reaches a host, whatever its user's config says of interactive logins.

import type { FleetHost } from "../records/roster.js";
import { memoise } from "../system/memoise.js";
import { attempt } from "../system/programs.js";

/** Nobody is there to answer a prompt, and a forwarding in the user's config would open a port. */
const always = ["BatchMode=yes", "ClearAllForwardings=yes"];

/** Each is given only where `ssh -G` shows the need, since an older ssh refuses one that it lacks. */
const overrides: [RegExp, string][] = [
  [/^remotecommand /m, "RemoteCommand=none"],
  [/^sessiontype (?!default)/m, "SessionType=default"],
  [/^stdinnull yes/m, "StdinNull=no"],
  [/^forkafterauthentication yes/m, "ForkAfterAuthentication=no"],
  [/^permitlocalcommand yes/m, "PermitLocalCommand=no"],
  // A link that is cut would otherwise be waited on for minutes.
  [/^connecttimeout none/m, "ConnectTimeout=30"],
  [/^serveraliveinterval (0|300)$/m, "ServerAliveInterval=15"],
];

/** Those that its hosts file gives. */
export const optionsOf = ({ identity, sshConfig }: FleetHost): string[] => [
  ...(identity === undefined ? [] : ["-i", identity]),
  ...(sshConfig === undefined ? [] : ["-F", sshConfig]),
];

export const sshTo = memoise(async (host: FleetHost): Promise<string[]> => {
  const { ssh = "" } = host;
  const start = ["ssh", "-T", "-x", ...optionsOf(host)];
  const { stdout } = await attempt([...start, "-G", "--", ssh], { timeout: 30_000 });
  const needed = overrides.flatMap(([setting, option]) => (setting.test(stdout) ? option : []));
  return [...start, ...[...always, ...needed].flatMap((option) => ["-o", option]), "--", ssh];
});
