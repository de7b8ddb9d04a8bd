// Makes a page stand in for a shell, with this process's input and output. in-page/shell.js is the
// other side.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { messageOf } from "../../system/errors.js";
import type { Call, Server } from "./server.js";
import { type Work, awaitStartPage, watchOver } from "./work.js";

async function answerEach(
  server: Server,
  name: string,
  act: (call: Call) => unknown,
): Promise<never> {
  for (;;) await act(await server.next(name));
}

function sendFile(call: Call): void {
  try {
    call.answer(readFileSync(call.body));
  } catch (error) {
    call.answer(messageOf(error), 404);
  }
}

export function shell(words: string[]): Work {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const v8Flags = words.slice(0, end).filter((word) => word.startsWith("--"));
  const scripts = words.slice(0, end).filter((word) => !v8Flags.includes(word));

  const run: Work["run"] = async (server, browser) => {
    (await awaitStartPage(server, browser)).answer(server.urlOf("shell.test", "shell.html"));
    if (scripts.length === 0) return 0;
    const died = watchOver(await server.next("alive"));
    const job = await Promise.race([server.next("job"), died]);
    await Promise.race([browser.quiet(), died]);
    job.answer(JSON.stringify({ scripts, given: words.slice(end + 1) }));

    const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
    return Promise.race([
      answerEach(server, "read", sendFile),
      answerEach(server, "readline", async (call) => {
        call.answer(((await lines.next()).value as string | undefined) ?? "");
      }),
      answerEach(server, "print", (call) =>
        process.stdout.write(`${call.body}\n`, () => call.answer()),
      ),
      server.next("quit").then(({ body }) => Number(body)),
      died,
    ]);
  };
  return { sites: ["shell.test", "*.shell.test", "other.test"], v8Flags, run };
}
