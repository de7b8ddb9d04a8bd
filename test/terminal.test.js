import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { describe, test } from "node:test";
import { listenerFor } from "../dist/commands/terminal.js";
import { Progress } from "../dist/system/progress.js";
import { inTask, say } from "../dist/system/task.js";
describe("progress", () => {
  async function shownOn(isTTY, t) {
    let now = 0;
    t.mock.method(performance, "now", () => now);
    const stream = Object.assign(new PassThrough(), { isTTY, columns: 80 });
    await inTask({ onEvent: listenerFor(stream) }, async () => {
      const progress = new Progress("Working", 4);
      now = 120_000;
      progress.advance(1, "step one");
      say("a note");
      progress.stop();
    });
    return stream.read().toString();
  }

  test("is plain lines in a log", async (t) => {
    assert.equal(await shownOn(false, t), "Working: 25%, 6 min left, step one\na note\n");
  });

  test("is a bar on a terminal", async (t) => {
    assert.match(await shownOn(true, t), /Working \[={5}-{15}\] 25%, 6 min left/);
  });
});
