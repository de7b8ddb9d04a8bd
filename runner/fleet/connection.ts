// Runs one action of host.sh on a host: through the system's ssh, or here for a local Slurm.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { FleetHost } from "../records/roster.js";
import { Failure, Stopped, messageOf, tellsOfFullDisk } from "../system/errors.js";
import { memoise } from "../system/memoise.js";
import { inProject } from "../system/paths.js";
import { describeEnding, lastLines } from "../system/programs.js";
import { endOnStop, throwIfStopped } from "../system/task.js";
import { answerIn, hasEnded } from "./replies.js";
import { sshTo } from "./ssh.js";

export type Action = "check" | "receive" | "start" | "poll" | "stop" | "examine";

/** A later try may succeed. */
export class Unreachable extends Failure {}

const [sshFailed, inputWasTaken] = [255, 97];
const patienceMs = 180_000;

/** For a login script that reads some of its input. A shell that it starts in our place exits. */
const preamble = `${`${"#".repeat(255)}\n`.repeat(64)}exit 0\n#spectax\n`;

/** Only the script's length is in the command, which any login shell can then read. */
async function commandFor(host: FleetHost, scriptBytes: number): Promise<string[]> {
  const reader =
    `l=; until [ "$l" = "#spectax" ]; do read -r l || exit ${inputWasTaken}; done; ` +
    `eval "$(dd bs=1 count=${scriptBytes} 2>/dev/null)"`;
  return host.ssh === undefined
    ? ["sh", "-c", reader]
    : [...(await sshTo(host)), `sh -c '${reader}'`];
}

const causesByStatus: Record<number, string> = {
  0: "it did not run our command. Does a ForceCommand, or a login script, run another?",
  [inputWasTaken]:
    "its login script reads all of its standard input. Have it do that only on a terminal",
};

async function connect(host: FleetHost, words: string[], data: () => Readable): Promise<Buffer> {
  throwIfStopped();
  const script = readFileSync(inProject("runner", "fleet", "host.sh"));
  const [program = "", ...args] = await commandFor(host, script.length);
  const child = spawn(program, args);
  const end = (): void => {
    child.kill("SIGKILL");
    // A jump host's ssh would hold them open.
    for (const stream of child.stdio) stream?.destroy();
  };
  const silence = setTimeout(end, patienceMs);
  endOnStop(child, end);

  const output: Buffer[] = [];
  let said = "";
  let lingering: NodeJS.Timeout | undefined;
  child.stdout.on("data", (chunk: Buffer) => {
    output.push(chunk);
    silence.refresh();
    // What a login script has started may keep the session open.
    if (hasEnded(Buffer.concat(output.slice(-2)))) lingering ??= setTimeout(end, 3000);
  });
  child.stderr
    .setEncoding("utf8")
    .on("data", (text: string) => (said = (said + text).slice(-4000)));
  async function* input(): AsyncGenerator<Buffer | string> {
    yield preamble;
    yield script;
    yield [words.length, ...words, ""].join("\n");
    for await (const chunk of data()) {
      silence.refresh();
      yield chunk as Buffer;
    }
  }
  // If the input breaks off, the host's own complaint or ssh's tells why.
  pipeline(input, child.stdin).catch((error: unknown) => {
    if (!/EPIPE|Premature close/.test(messageOf(error))) said += `\n${messageOf(error)}`;
  });
  try {
    const closed = once(child, "close");
    await Promise.race([closed, Promise.all([once(child, "exit"), once(child.stdout, "close")])]);
    // The jump host of a master connection that persists keeps standard error open.
    await Promise.race([closed, sleep(200)]);
    child.stderr.destroy();
  } catch (error) {
    throw new Failure(`cannot run ${program}: ${messageOf(error)}`);
  } finally {
    [silence, lingering].forEach(clearTimeout);
  }
  throwIfStopped();

  const answer = answerIn(Buffer.concat(output));
  if (answer) return answer;
  const ending = child.killed ? "no answer" : describeEnding(child.exitCode, child.signalCode);
  const cause =
    causesByStatus[child.exitCode ?? NaN] ?? (lastLines(said.replaceAll("\r", ""), 6) || ending);
  if (tellsOfFullDisk(cause)) throw new Stopped("the study", `no room in ${host.folder}`);
  throw child.exitCode === sshFailed || child.exitCode === null
    ? new Unreachable(
        cause.replace(
          /Host key verification failed\./,
          "$& Log in once with ssh to check its key.",
        ),
      )
    : new Failure(cause);
}

/** A task's, by destination. A login node would refuse a connection for each of many nodes at once. */
const queueOf = memoise<string | undefined, { last?: Promise<Buffer> }>(() => ({}));

/** Returns what the action printed. */
export function ask(
  host: FleetHost,
  action: Action,
  args: string[] = [],
  data = (): Readable => Readable.from([]),
): Promise<Buffer> {
  const queue = queueOf(host.ssh);
  const take = (): Promise<Buffer> => connect(host, [action, host.folder, ...args], data);
  queue.last = queue.last?.then(take, take) ?? take();
  return queue.last;
}
