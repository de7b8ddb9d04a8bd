import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { StringDecoder } from "node:string_decoder";
import type { z } from "zod";
import type { EntryOf } from "../records/format.js";
import { describeEnding, lastLines } from "../support/commands.js";

const marker = "@spectax ";
const keptCharacters = 4000;
const longestInterval = 2 ** 31 - 1;

/** Why a process gave no usable result. */
export class Fault extends Error {
  constructor(
    readonly kind: EntryOf<"failure">["kind"],
    message: string,
  ) {
    super(message);
  }
}

export interface Limits {
  /** Milliseconds of silence that count as a hang. */
  patience: number;
  /** Ends the process, and makes whoever waits for it throw the signal's reason. */
  signal?: AbortSignal;
}

/** An engine process. suites/harness.js is the other side of `ask` and `receive`. */
export class Worker {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly messages: string[] = [];
  /** The end of everything else that it printed. */
  private chatter = "";
  private hasEnded = false;
  private wake = (): void => {};

  constructor(
    argv: string[],
    private readonly limits: Limits,
  ) {
    limits.signal?.throwIfAborted();
    const [program = "", ...args] = argv;
    // Detached, so that Ctrl-C reaches the runner alone and is not recorded as a crash.
    this.child = spawn(program, args, { detached: true });
    this.readLines();
    this.child.stderr.on("data", (data: Buffer) => this.remember(data.toString()));
    this.child.on("error", (error) => this.remember(error.message));
    // Writing to a dead process fails; `receive` reports the death.
    this.child.stdin.on("error", () => {});

    const kill = (): void => this.kill();
    limits.signal?.addEventListener("abort", kill);
    this.child.on("close", () => {
      limits.signal?.removeEventListener("abort", kill);
      this.hasEnded = true;
      this.wake();
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  ask<T>(request: object, answer: z.ZodType<T>): Promise<T> {
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    return this.receive(answer);
  }

  async receive<T>(schema: z.ZodType<T>): Promise<T> {
    await this.until(() => this.messages.length > 0);
    const message = this.messages.shift();
    if (message === undefined) {
      throw this.abnormalEnd() ?? new Fault("bad-output", "it ended without giving a result");
    }
    try {
      return schema.parse(JSON.parse(message));
    } catch {
      throw new Fault("bad-output", `it gave ${message.slice(0, 200)}`);
    }
  }

  closeInput(): void {
    this.child.stdin.end();
  }

  /** Waits for it to exit cleanly. */
  async finish(): Promise<void> {
    this.closeInput();
    await this.until(() => false);
    const fault = this.abnormalEnd();
    if (fault) throw fault;
  }

  kill(): void {
    this.child.kill("SIGKILL");
    // A process that it started could hold the pipes open.
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private async until(isReady: () => boolean): Promise<void> {
    const { patience, signal } = this.limits;
    // Counted in ticks, so that time which the runner spends suspended is not taken for a hang.
    let ticksLeft = 10;
    const timer = setInterval(
      () => {
        ticksLeft--;
        this.wake();
      },
      Math.min(patience / ticksLeft, longestInterval),
    );
    while (!isReady() && !this.hasEnded && ticksLeft > 0) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    clearInterval(timer);
    signal?.throwIfAborted();
    if (isReady() || this.hasEnded) return;
    this.kill();
    throw new Fault("hang", `no answer in ${patience / 1000} s`);
  }

  private abnormalEnd(): Fault | undefined {
    const { exitCode, signalCode } = this.child;
    if (exitCode === 0) return undefined;
    // Indented lines are stack frames, which would crowd the cause out.
    const said = lastLines((this.chatter.match(/^\S.*/gm) ?? []).join("\n"), 6);
    const message = [describeEnding(exitCode, signalCode), said].filter(Boolean).join("\n");
    return new Fault(signalCode ? "crash" : "error", message);
  }

  /** Not readline, which would hold an endless line in memory. */
  private readLines(): void {
    const decoder = new StringDecoder();
    let unfinished = "";
    this.child.stdout.on("data", (data: Buffer) => {
      const lines = (unfinished + decoder.write(data)).split("\n");
      unfinished = (lines.pop() ?? "").slice(-keptCharacters);
      for (const line of lines) {
        if (line.startsWith(marker)) this.messages.push(line.slice(marker.length));
        else this.remember(`${line.slice(0, 300)}\n`);
      }
      this.wake();
    });
  }

  private remember(text: string): void {
    this.chatter = (this.chatter + text).slice(-keptCharacters);
  }
}

/** Gives `use` a process, and ends it afterwards whatever happens. */
export async function withWorker<T>(
  argv: string[],
  limits: Limits,
  use: (worker: Worker) => Promise<T>,
): Promise<T> {
  const worker = new Worker(argv, limits);
  try {
    return await use(worker);
  } finally {
    worker.kill();
  }
}
