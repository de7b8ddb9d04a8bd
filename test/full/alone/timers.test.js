// The wait for a script's timer is not timed. Only on a free CPU can it be told from work.

import { describe, test } from "node:test";
import { describeWithEngine } from "../../../v8-patches/tests/engine.js";
import { assertDoubled } from "../../support/script-cases.js";
import { measureScript, prelude } from "../../support/script.js";

const scripts = {
  "a run that puts off a long timer":
    "let t; function run() { clearTimeout(t); t = setTimeout(Object, 40); return work(1e6 * K) }",
  "a timer that a call sets off":
    "let x; function run() { setTimeout(() => x = work(1e6 * K), 20) }",
};

function testTimersOn(engine) {
  for (const [name, source] of Object.entries(scripts)) {
    test(`${name} is timed`, async () =>
      assertDoubled(await measureScript({ "x.js": prelude + source }, { engine })));
  }
}

describe("on Node", () => testTimersOn("node"));
describeWithEngine("on d8", () => testTimersOn("d8"));
