// Runs one action of host.sh on a host: through the system's ssh, or here for a local Slurm.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { FleetHost } from "../records/roster.js";
import { Failure, messageOf } from "../system/errors.js";
import { memoise } from "../system/memoise.js";
import { inProject } from "../system/paths.js";
import { describeEnding, lastLines } from "../system/programs.js";
import { endOnStop, throwIfStopped } from "../system/task.js";

export type Action = "check" | "receive" | "start" | "poll" | "stop" | "examine";

/** A later try may succeed. */
export class Unreachable extends Failure {}

const marker = "\n@spectax\n";
const sshFailed = 255;
const patienceMs = 180_000;

/** Only the script's length is in the command, which any login shell can then read. */
function commandFor({ ssh, sshConfig }: FleetHost, scriptBytes: number): string[] {
  const reader = `eval "$(dd bs=1 count=${scriptBytes} 2>/dev/null)"`;
  if (ssh === undefined) return ["sh", "-c", reader];
  // Nobody is there to answer a prompt, and a forwarding in the user's config would open a port.
  const options = ["BatchMode=yes", "ClearAllForwardings=yes"];
  return [
    ...["ssh", "-T", "-x", ...(sshConfig === undefined ? [] : ["-F", sshConfig])],
    ...options.flatMap((option) => ["-o", option]),
    ...["--", ssh, `sh -c '${reader}'`],
  ];
}

async function connect(host: FleetHost, words: string[], data: () => Readable): Promise<Buffer> {
  throwIfStopped();
  const script = readFileSync(inProject("runner", "fleet", "host.sh"));
  const [program = "", ...args] = commandFor(host, script.length);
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
  child.stdout.on("data", (chunk: Buffer) => output.push(chunk) && silence.refresh());
  child.stderr
    .setEncoding("utf8")
    .on("data", (text: string) => (said = (said + text).slice(-4000)));
  async function* input(): AsyncGenerator<Buffer | string> {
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
    await once(child, "close");
  } catch (error) {
    throw new Failure(`cannot run ${program}: ${messageOf(error)}`);
  } finally {
    clearTimeout(silence);
  }
  throwIfStopped();

  const whole = Buffer.concat(output);
  const start = whole.indexOf(marker);
  if (child.exitCode === 0 && start >= 0) return whole.subarray(start + marker.length);
  const ending = child.killed ? "no answer" : describeEnding(child.exitCode, child.signalCode);
  const cause = lastLines(said.replaceAll("\r", ""), 6) || ending;
  throw child.exitCode === sshFailed || child.exitCode === null
    ? new Unreachable(cause)
    : new Failure(cause);
}

/** A task's, by destination. A login node would refuse a connection for each of many nodes at once. */
const queuesOfTask = memoise<void, Map<string | undefined, Promise<unknown>>>(() => new Map());

/** Returns what the action printed. */
export function ask(
  host: FleetHost,
  action: Action,
  args: string[] = [],
  data = (): Readable => Readable.from([]),
): Promise<Buffer> {
  const queues = queuesOfTask();
  const turn = queues.get(host.ssh) ?? Promise.resolve();
  const answer = turn.then(() => connect(host, [action, host.folder, ...args], data));
  queues.set(
    host.ssh,
    answer.catch(() => {}),
  );
  return answer;
}
