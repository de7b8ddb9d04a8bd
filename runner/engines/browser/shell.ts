// Makes a page stand in for a shell, with this process's input and output. in-page/shell.js is the
// other side.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { messageOf } from "../../system/errors.js";
import type { Browser } from "./processes.js";
import type { Call, Server } from "./server.js";
import { type Work, answerEach, awaitStartPage, nextScripts, watchOver } from "./work.js";

function sendFile(call: Call): void {
  try {
    call.answer(readFileSync(call.body));
  } catch (error) {
    call.answer(messageOf(error), 404);
  }
}

function jobOf(words: string[]): { v8Flags: string[]; scripts: string[]; given: string[] } {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const v8Flags = words.slice(0, end).filter((word) => word.startsWith("--"));
  const scripts = words.slice(0, end).filter((word) => !v8Flags.includes(word));
  return { v8Flags, scripts, given: words.slice(end + 1) };
}

export function shell(first: string[]): Work {
  let next: string[] | undefined = first;

  async function answerCalls(server: Server): Promise<never> {
    const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
    return Promise.race([
      answerEach(server, "read", sendFile),
      answerEach(server, "readline", async (call) => {
        const line = next ? "" : (((await lines.next()).value as string | undefined) ?? "");
        if (line.startsWith(nextScripts))
          next = JSON.parse(line.slice(nextScripts.length)) as string[];
        call.answer(next ? "" : line);
      }),
      answerEach(server, "print", (call) =>
        process.stdout.write(`${call.body}\n`, () => call.answer()),
      ),
    ]);
  }

  /** Each set of scripts has a page of its own, which comes from the start page, as the first did. */
  async function runPages(server: Server, browser: Browser): Promise<number> {
    for (;;) {
      const { scripts, given } = jobOf(next ?? []);
      next = undefined;
      (await awaitStartPage(server, browser)).answer(server.urlOf("shell.test", "shell.html"));
      if (scripts.length === 0) return 0;
      const alive = await server.next("alive");
      const died = watchOver(alive);
      const job = await Promise.race([server.next("job"), died]);
      await Promise.race([browser.quiet(), died]);
      job.answer(JSON.stringify({ scripts, given }));
      const quit = await Promise.race([server.next("quit"), died]);
      if (Number(quit.body) !== 0 || !next) return Number(quit.body);
      alive.answer();
      quit.answer(server.urlOf("start.test", "start.html"));
    }
  }

  return {
    sites: ["shell.test", "*.shell.test", "other.test"],
    v8Flags: jobOf(first).v8Flags,
    run: (server, browser) => Promise.race([runPages(server, browser), answerCalls(server)]),
  };
}
