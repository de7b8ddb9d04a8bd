import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { readManifests } from "../dist/study/manifests.js";
import { reportOn, spectax } from "./support/cli.js";

async function levelsOf(...args) {
  const { status, stderr, cwd } = await spectax([
    "run",
    "os",
    "--blocks",
    "1",
    "--out",
    "out",
    ...args,
  ]);
  assert.equal(status, 0, stderr);
  const { levels } = await reportOn(join(cwd, "out"));
  return levels.filter(({ arm, test }) => arm === "baseline" && test !== null);
}

test("every operation of the kernel gives a time", async () => {
  const levels = await levelsOf();
  assert.deepEqual(
    levels.map((level) => level.test),
    Object.keys(readManifests().os.tests),
  );
  assert.ok(levels.every(({ value, unit }) => value > 0 && unit === "ns an operation"));
});

test("official scoring gives each operation's rate", async () => {
  const levels = await levelsOf(
    "--scoring",
    "official",
    "--suite",
    "os:null-call,context-switch-small,send-large",
  );
  assert.deepEqual(
    levels.map(({ value, unit }) => [value > 0, unit]),
    Array(3).fill([true, "score"]),
  );
});

test("it takes no engine", async () => {
  const { status, stderr } = await spectax(["run", "os", "--engine", "node"]);
  assert.deepEqual([status, stderr], [2, "spectax: os runs in no engine\n"]);
});
