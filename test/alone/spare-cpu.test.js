import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { readRecords } from "../../dist/records/folder.js";
import { borrowCpu, withOwnCpu } from "../../dist/system/cpu-locks.js";
import { allowedCpus, findSpareCpu, parseCpuList } from "../../dist/system/cpus.js";
import { readIfPossible } from "../../dist/system/files.js";
import { ensureLauncher } from "../../dist/system/launcher.js";
import { inProject } from "../../dist/system/paths.js";
import { treeOf } from "../../dist/system/process-tree.js";
import { attempt, onPath } from "../../dist/system/programs.js";
import { inTask } from "../../dist/system/task.js";
import { arms, measure, workloadOf } from "../support/blocks.js";
import { scratchFile, scratchFolder, spectax } from "../support/cli.js";

describe("the spare CPU of CPU 3", () => {
  const [cpu, node] = ["/sys/devices/system/cpu", "/sys/devices/system/node"];
  const quota = (text) => ({ "/proc/self/cgroup": "0::/", "/sys/fs/cgroup/cpu.max": text });
  const nodes = { [`${node}/node0/cpulist`]: "0,2", [`${node}/node1/cpulist`]: "1,3" };
  for (const [name, expected, files, allowed = [3, 2, 1, 0]] of [
    ["is the next", 2, {}],
    ["is an allowed one", 0, {}, [3, 0]],
    ["is never itself", null, {}, [3]],
    ["is on another core", 1, { [`${cpu}/cpu3/topology/thread_siblings_list`]: "2-3" }],
    ["shares its cache", 0, { [`${cpu}/cpu3/cache/index3/shared_cpu_list`]: "0,3" }],
    ["shares its memory", 1, { [`${node}/online`]: "0-1", ...nodes }],
    ["is of its kind", null, { "/sys/devices/cpu_atom/cpus": "3" }],
    ["fits a quota of two", 2, quota("200000 100000")],
    ["does not fit a smaller one", null, quota("150000 100000")],
  ]) {
    const read = (path) => files[path] ?? null;
    test(name, () => assert.equal(findSpareCpu(3, allowed, read), expected));
  }
});

// The spare is the one that a run would pin first.
const [spare, pinned] = allowedCpus();
const hasOneCpu = pinned === undefined && "one CPU";

const pin = (signal) => inTask({ signal }, () => withOwnCpu((cpu) => cpu));

describe("lockstep with a spare CPU", { skip: hasOneCpu }, () => {
  const measureOnBoth = async (workload, options) => {
    const launcher = [await ensureLauncher(), "--keep", `--cpu=${pinned}`, "--"];
    return measure(workload, { launcher, cpus: { pinned, spare }, ...options });
  };
  const node = (name) => `process.mainModule.require("${name}")`;
  const noteIn = (log, text) => `appendFileSync(${JSON.stringify(log)}, ${text} + "\\n")`;
  const linesOf = (log) => readFileSync(log, "utf8").trim().split("\n");

  /** For each arm's every iteration, where its threads, and a process that it started, may run. */
  async function placesOfIterations() {
    const log = scratchFile("log", "");
    const methods = `setUp() {
        this.child = ${node("child_process")}.spawn("sleep", ["60"], { stdio: "ignore" });
      },
      run() {
        const fs = ${node("fs")};
        const lists = [this.child.pid, ...fs.readdirSync("/proc/self/task")].map((id) =>
          /Cpus_allowed_list:\\s(.*)/.exec(fs.readFileSync("/proc/" + id + "/status", "utf8"))[1]);
        ${noteIn(log, `arm + " " + [...new Set(lists)].join(" ")`)};
      },
      tearDown() { this.child.kill() }`;
    const { turns, failures } = await measureOnBoth(workloadOf(methods, ["p", "q"]));
    assert.deepEqual(failures, []);
    const lines = linesOf(log).map((line) => line.split(" "));
    return arms.map((arm) => ({
      warmups: turns.filter((entry) => entry.arm === arm).map(({ warmup }) => warmup),
      places: lines.filter(([name]) => name === arm).map((line) => line.slice(1).map(parseCpuList)),
    }));
  }

  test("each warm-up has both CPUs, and all that is timed has the pinned one", async () => {
    const [both, one] = [[[pinned, spare]], [[pinned]]];
    for (const { warmups, places } of await placesOfIterations()) {
      assert.equal(warmups.length, 2);
      const expected = warmups.flatMap((n) => [...Array(n).fill(both), ...Array(6).fill(one)]);
      assert.deepEqual(places, expected);
    }
  });

  test("it is left alone while another run has pinned it", async () => {
    for (const { places } of await withOwnCpu(placesOfIterations)) {
      assert.deepEqual(new Set(places.flat(2)), new Set([pinned]));
    }
  });

  test("arms are set up two at a time, and timed one at a time", async () => {
    const [arrivals, log] = [scratchFile("arrivals", ""), scratchFile("log", "")];
    const methods = `setUp() {
        ${noteIn(arrivals, '""')};
        while (${node("fs")}.statSync(${JSON.stringify(arrivals)}).size < 2);
      },
      run() {
        ${noteIn(log, '"in"')};
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
        ${noteIn(log, '"out"')};
      }`;
    const { failures } = await measureOnBoth(workloadOf(methods), { patience: 20_000 });
    assert.deepEqual(failures, []);
    const oneAtATime = Array(6 * arms.length).fill(["in", "out"]);
    assert.deepEqual(linesOf(log).slice(-2 * oneAtATime.length), oneAtATime.flat());
  });

  test("an arm that crashes as it warms up takes no other with it", async () => {
    const crash = `run() { if (arm === "m") process.kill(process.pid, "SIGSEGV") }`;
    const { turns, failures } = await measureOnBoth(workloadOf(crash));
    const armsOf = (entries) => entries.map(({ arm }) => arm);
    assert.deepEqual([armsOf(failures), armsOf(turns)], [["m"], ["baseline", "control"]]);
  });

  test("when a record cannot be written, the arm beside is not blamed and the CPU is freed", async () => {
    const lock = JSON.stringify(`${scratchFolder()}/first`);
    const firstFails = `setUp() {
      try { ${node("fs")}.mkdirSync(${lock}) } catch { for (;;); }
      throw "first";
    }`;
    const messages = [];
    const record = ({ message }) => {
      messages.push(message);
      throw new Error("no room");
    };
    await assert.rejects(measureOnBoth(workloadOf(firstFails), { record }), /no room/);
    // Longer than a killed process's fault takes to come.
    await sleep(2000);
    assert.equal(messages.length, 1);
    assert.equal(await pin(AbortSignal.timeout(5000)), spare);
  });
});

test("a run takes a free CPU, or else waits for a borrowed one until it is stopped", async () => {
  const onlyItself = () => null;
  const loans = await Promise.all(allowedCpus().map((cpu) => borrowCpu(cpu, onlyItself)));
  const waiting = pin();
  await assert.rejects(pin(AbortSignal.timeout(300)), ({ cause }) => cause.name === "TimeoutError");
  loans.pop().release();
  assert.equal(await waiting, allowedCpus().at(-1));
  for (const loan of loans) loan.release();
});

test("no CPU is lent whose core a run has pinned", { skip: hasOneCpu }, async () => {
  const oneCore = () => `${pinned},${spare}`;
  assert.equal(await withOwnCpu(() => borrowCpu(pinned, oneCore)), undefined);
  assert.equal(await withOwnCpu(() => withOwnCpu((cpu) => cpu)), pinned);
});

const study = ["run", "--engine", "node", "--mitigation", "no-optimizer", "--blocks", "1"];
const octane = ["--suite", "octane:CodeLoad"];
const hasNoSpare = findSpareCpu(allowedCpus()[0], allowedCpus()) === null && "no spare CPU";

/** The spare CPU that a run's records name, and those that its engines were started with. */
async function sparesOf(args, wrapper = []) {
  const [out, seen] = [scratchFolder(), new Set()];
  const look = setInterval(() => {
    for (const pid of treeOf(process.pid)) {
      const found = /--keep.*--spare-cpu=(\d+)/.exec(readIfPossible(`/proc/${pid}/cmdline`));
      if (found) seen.add(Number(found[1]));
    }
  }, 100);
  const main = [process.execPath, inProject("dist", "main.js")];
  const { ok, stderr } = await attempt([...wrapper, ...main, ...study, ...args, "--out", out]);
  clearInterval(look);
  assert.ok(ok, stderr);
  return [readRecords(out)[0].sitting.spareCpu, ...seen];
}

test("Octane is given the spare CPU, and a script none", { skip: hasNoSpare }, async () => {
  const expected = findSpareCpu(allowedCpus()[0], allowedCpus());
  assert.deepEqual(await sparesOf(octane), [expected, expected]);
  const script = scratchFile("script.js", "function run() { return Math.random() }");
  assert.deepEqual(await sparesOf(["--script", script]), [undefined]);
});

test("none is given where /proc is another namespace's", { skip: hasNoSpare }, async (t) => {
  const unshare = ["unshare", "--map-root-user", "--pid", "--fork"];
  if (!(await attempt([...unshare, "true"])).ok) return t.skip("no PID namespace can be made");
  assert.deepEqual(await sparesOf(octane, unshare), [undefined]);
});

test("a Ctrl-C that also ends the taking of a CPU's lock is a stop, not a failure", async () => {
  const interrupted = `#!/bin/sh
    case $(readlink /proc/$$/fd/3) in *cpu[0-9]*) kill -INT $PPID $$ ;; esac
    exec ${onPath("flock")} "$@"`;
  const PATH = `${dirname(scratchFile("flock", interrupted, 0o755))}:${process.env.PATH}`;
  const { status, stderr } = await spectax([...study, ...octane], { env: { PATH } });
  assert.equal(status, 3, stderr);
});
