import assert from "node:assert/strict";
import { test } from "node:test";
import { inProject } from "../../dist/system/paths.js";
import { reportOn, scratchFolder, spectax } from "../support/cli.js";
import { useOwnProfiles } from "../support/pages.js";
import { skipFileIfLacking } from "../support/programs.js";

await skipFileIfLacking("chromium", "firefox-esr");
useOwnProfiles();

async function studyOf(engine, tests, ...more) {
  const out = scratchFolder();
  const { status } = await spectax([
    ...["run", "--engine", engine, "--suite", `speedometer3:${tests}`, "--mitigation", "none"],
    ...["--source", inProject("test", "samples", "speedometer-stand-in")],
    ...["--blocks", "1", "--out", out, ...more],
  ]);
  const { levels, times, studies } = await reportOn(out);
  const own = [...levels, ...times].filter(
    ({ arm, metric, test }) => arm === "control" && metric === "time" && test,
  );
  const values = Object.fromEntries(own.map(({ test, value }) => [test, Math.round(value)]));
  return { status, values, failures: studies[0].failures };
}

test("step by step, a test's time is that of its steps, and one that fails spares the others", async () => {
  const { status, values, failures } = await studyOf(
    "chromium",
    "TodoMVC-Vue,TodoMVC-jQuery,Editor-TipTap",
  );
  assert.deepEqual([status, values["TodoMVC-Vue"], values["TodoMVC-jQuery"]], [1, 40, 50]);
  assert.deepEqual([...new Set(failures.map(({ test }) => test))], ["Editor-TipTap"]);
  assert.match(failures[0].message, /a step went wrong/);
});

test("an official score is the runs a second", async () => {
  const { status, values } = await studyOf("firefox", "TodoMVC-Vue", "--scoring", "official");
  assert.deepEqual([status, values], [0, { "TodoMVC-Vue": 25 }]);
});
