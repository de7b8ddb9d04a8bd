import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readRecords } from "../../dist/records/folder.js";
import { withOwnCpu } from "../../dist/system/cpu-locks.js";
import { allowedCpus } from "../../dist/system/cpus.js";
import { spectax } from "../support/cli.js";
import { commandStudyOf, printing } from "../support/command-study.js";
import { until } from "../support/wait.js";

test("two runs share neither a folder nor a CPU", { timeout: 60_000 }, async () => {
  const first = commandStudyOf(`touch started; until [ -e go ]; do sleep 0.05; done; ${printing}`);
  const running = spectax([...first.args, "--blocks", "1"]);
  await until(() => existsSync(join(first.folder, "started")), "the first run");
  const sharing = await spectax(first.args);
  const second = commandStudyOf(printing);
  const beside = await spectax([...second.args, "--blocks", "1"]);
  appendFileSync(join(first.folder, "go"), "");
  await running;

  assert.match(sharing.stderr, /another spectax is recording in/);
  const cpuOf = ({ out }) => readRecords(out)[0].sitting.pinnedCpu;
  if (beside.status === 0) assert.notEqual(cpuOf(first), cpuOf(second));
  else assert.match(beside.stderr, /pinned each CPU/);

  const takeAll = (left) => withOwnCpu(() => left > 0 && takeAll(left - 1));
  await assert.rejects(takeAll(allowedCpus().length), /pinned each CPU/);
});
