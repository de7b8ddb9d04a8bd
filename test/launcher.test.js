import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { storeBypass } from "../dist/prove/speculation-control.js";
import { Child, runToEnd } from "../dist/system/child.js";
import { allowedCpus } from "../dist/system/cpus.js";
import { fieldOf } from "../dist/system/files.js";
import { ensureLauncher } from "../dist/system/launcher.js";
import { inProject } from "../dist/system/paths.js";
import { attempt, outputOf } from "../dist/system/programs.js";
import { compileC } from "../dist/system/tools/c-programs.js";
import { scratchFile } from "./support/cli.js";

const launcher = await ensureLauncher();
const showStatus = ["--", "/bin/cat", "/proc/self/status"];

test("it pins the program to one CPU", async () => {
  const status = await outputOf([launcher, `--cpu=${allowedCpus()[0]}`, ...showStatus]);
  assert.equal(fieldOf(status, "Cpus_allowed_list"), String(allowedCpus()[0]));
});

test("it sets SSBD where the kernel lets it, and otherwise runs nothing", async (t) => {
  const on = await attempt([launcher, "--ssbd=on", ...showStatus]);
  const obstacle = storeBypass.obstacle();
  t.diagnostic(obstacle ?? "this host can toggle SSBD");
  if (obstacle === undefined) {
    assert.equal(fieldOf(on.stdout, "Speculation_Store_Bypass"), "thread mitigated");
    const off = await outputOf([
      launcher,
      "--ssbd=on",
      "--",
      launcher,
      "--ssbd=off",
      ...showStatus,
    ]);
    assert.equal(fieldOf(off, "Speculation_Store_Bypass"), "thread vulnerable");
  } else {
    const off = await attempt([launcher, "--ssbd=off", ...showStatus]);
    assert.deepEqual([off.ending, off.stdout], ["exit status 125", ""]);
    assert.match(off.stderr, /^launcher: --ssbd=off: /);
  }
});

test("it asks the kernel to disable the speculation for on, and to enable it for off", async () => {
  // Many guests cannot toggle SSBD, so this build prints its calls in place of making them.
  const source = scratchFile(
    "spy.c",
    `#define _GNU_SOURCE
    #include <sys/prctl.h>
    #define prctl(...) SPY(__VA_ARGS__, 0, 0)
    #define SPY(a, b, c, ...) (dprintf(1, "%d %d %d\\n", a, b, (int)c) < 0)
    #include "${inProject("runner", "system", "launcher.c")}"`,
  );
  const spy = source.slice(0, -2);
  await compileC(["-o", spy, source]);
  const options = ["--ssbd=on", "--ssbd=off", "--stibp=on", "--stibp=off"];
  const calls = await outputOf([spy, ...options, "--", "/bin/true"]);
  // PR_SET_SPECULATION_CTRL is 53; store bypass is 0 and indirect branches 1; disable 4, enable 2.
  assert.deepEqual(calls.trim().split("\n").slice(1), ["53 0 4", "53 0 2", "53 1 4", "53 1 2"]);
});

test("it refuses an unknown option", async () => {
  const { ending, stdout } = await attempt([launcher, "--ssbd=maybe", ...showStatus]);
  assert.deepEqual([ending, stdout], ["exit status 125", ""]);
});

test("the program dies with its parent", { timeout: 20_000 }, async () => {
  const script = '"$0" -- /bin/sh -c "echo started; exec sleep 60" & wait';
  const parent = spawn("/bin/sh", ["-c", script, launcher]);
  await once(parent.stdout, "data");
  parent.kill("SIGKILL");
  // The pipe closes only when the program has gone too.
  assert.deepEqual(await once(parent, "close"), [null, "SIGKILL"]);
});

test("it sets and removes variables, and changes the folder", async () => {
  const options = ["--env=A=x 'y'=z", "--env=HOME", "--cwd=/proc"];
  const script = 'echo "$A|${HOME-unset}|$PWD"';
  assert.equal(
    await outputOf([launcher, ...options, "--", "/bin/sh", "-c", script]),
    "x 'y'=z|unset|/proc\n",
  );
});

test("as a keeper it reports on the program, and ends as the program did", async () => {
  const kept = (script) => [launcher, "--keep", "--", "/bin/sh", "-c", script];
  const { report } = await runToEnd(kept("sleep 0.05; ! echo 2>/dev/null >&3"), {
    patience: 60_000,
  });
  assert.ok(Number(fieldOf(report, "Milliseconds")) >= 50);
  assert.ok(fieldOf(report, "Speculation_Store_Bypass"));
  assert.equal((await attempt(kept("exit 7"))).ending, "exit status 7");
  assert.equal((await attempt(kept("kill -SEGV $$"))).ending, "SIGSEGV");
  assert.equal((await attempt(kept("kill -KILL $$"))).ending, "SIGKILL");
});

for (const options of [[], ["--keep"]]) {
  test(`a program that ignores SIGTERM is ended, under [${options}]`, async () => {
    const deaf = ["/bin/sh", "-c", "trap '' TERM; echo ready; exec sleep 600"];
    const child = new Child([launcher, ...options, "--", ...deaf], { patience: 20_000 });
    child.watch = () => child.kill();
    await assert.rejects(child.finish(), { kind: "crash" });
  });
}
