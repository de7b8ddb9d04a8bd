import { randomBytes } from "node:crypto";
import { z } from "zod";
import { Child } from "../system/child.js";
import type { Limits } from "../system/fault.js";
import { inProject } from "../system/paths.js";
import { commandLine } from "../system/text.js";
import { nextScripts } from "./browser/work.js";

export const harness = inProject("suites", "harness.js");

export interface Request {
  name: string;
  action?: "open" | "setUp" | "turn" | "timeCalls" | "tearDown" | "startSampling" | "saveSamples";
  iterations?: number;
  path?: string;
  /** A script's set-up then makes no first call, and its tear-down says nothing of the calls. */
  isCold?: boolean;
  /** For a dispatcher: the seed of its order, the one tenant to ask, and the calls in a request. */
  seed?: number;
  tenant?: number;
  calls?: number;
}

/** The answer to a request that gives nothing. */
export const acknowledgement = z.object({});

export const turnAnswer = z.object({ ms: z.number().nonnegative() });

/** An engine process. suites/harness.js is the other side of `ask` and `receive`. */
export class Worker extends Child {
  private readonly messages: string[] = [];
  /** What it was asked, with each run of turns as one. */
  private history: Request[] = [];
  /** Only the harness learns it, so nothing else that is printed can pass for a message. */
  private readonly token = randomBytes(8).toString("hex");

  constructor(argv: string[], limits: Limits) {
    super(argv, limits);
    const marker = `@spectax${this.token} `;
    this.process.stdin.write(`${this.token}\n`);
    this.watch = (line) =>
      line.startsWith(marker) && this.messages.push(line.slice(marker.length)) > 0;
  }

  /** Has a browser run other scripts in a new page, as if it had been started with `argv`. */
  startOver(argv: string[], words: string[]): void {
    [this.argv, this.history] = [argv, []];
    this.process.stdin.write(`${nextScripts}${JSON.stringify(words)}\n${this.token}\n`);
  }

  ask<T>(request: Request, answer: z.ZodType<T>): Promise<T> {
    const last = this.history.at(-1);
    const kindOf = (each: Request): string => JSON.stringify({ ...each, iterations: 0 });
    if (last?.iterations && kindOf(last) === kindOf(request))
      last.iterations += request.iterations ?? 0;
    else this.history.push({ ...request });
    this.process.stdin.write(`${JSON.stringify(request)}\n`);
    return this.receive(answer);
  }

  async receive<T>(schema: z.ZodType<T>): Promise<T> {
    await this.until(() => this.messages.length > 0);
    const message = this.messages.shift();
    if (message === undefined) {
      await this.requireCleanEnd();
      throw this.fault("bad-output", "it ended without giving a result");
    }
    try {
      return schema.parse(JSON.parse(message));
    } catch {
      throw this.fault("bad-output", `it gave ${message.slice(0, 200)}`);
    }
  }

  protected override command(): string {
    const input = ["", ...this.history.map((request) => JSON.stringify(request))];
    return `${commandLine(["printf", "%s\\n", ...input])} | ${commandLine(this.argv)}`;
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
