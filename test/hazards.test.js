import assert from "node:assert/strict";
import { test } from "node:test";
import { describeWarning } from "../dist/report/warnings.js";
import { findHazards } from "../dist/system/find-hazards.js";
import { reportOn, scratchFolder, spectax } from "./support/cli.js";
import { commandStudyOf, printing } from "./support/command-study.js";

const cpu = "/sys/devices/system/cpu";
const quiet = {
  "/proc/loadavg": "3.00 3.00 3.00 1/80 900",
  "/proc/self/cgroup": "4:cpu,cpuacct:/old\n0::/outer/inner",
  "/proc/self/status": "Speculation_Store_Bypass:\tthread vulnerable",
  "/sys/fs/cgroup/outer/inner/cpu.max": "max 100000",
  "/sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_quota_us": "-1",
  "/sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_period_us": "100000",
  [`${cpu}/online`]: "0-3",
  [`${cpu}/cpu3/cpufreq/scaling_governor`]: "performance",
  [`${cpu}/cpu3/topology/thread_siblings_list`]: "3",
};
const hazardsWith = (files, allowed = [3, 2, 1, 0], env = {}) =>
  findHazards(3, allowed, (path) => files[path] ?? null, env).map(describeWarning);

test("a quiet host has no hazard, nor has one that shows nothing", () => {
  assert.deepEqual([hazardsWith(quiet), hazardsWith({})], [[], []]);
  assert.deepEqual(hazardsWith({ "/sys/devices/cpu_atom/cpus": "2-3" }, [3, 2]), []);
});

for (const [path, contents, expected] of [
  ["/proc/loadavg", "3.50 0.1 0.1 4/80 900", /^load: .*3\.5 on 4 CPUs/],
  [`${cpu}/cpu3/cpufreq/scaling_governor`, "powersave", /^governor: .*powersave.*cpupower/],
  [
    `${cpu}/cpu3/topology/thread_siblings_list`,
    "1,3",
    /^smt-sibling: .*with CPU 1\..*stibp cannot/,
  ],
  ["/sys/devices/cpu_atom/cpus", "2-3", /^mixed-cores: .*efficiency core.*taskset/],
  [`${cpu}/cpu3/cpu_capacity`, "600", /^mixed-cores: .*capacity 600/],
  ["/sys/fs/cgroup/outer/cpu.max", "150000 100000", /^cpu-quota: .*1\.5 CPUs/],
  ["/sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_quota_us", "50000", /^cpu-quota: .*0\.5 CPUs/],
  ["/proc/self/status", "Speculation_Store_Bypass:\tthread force mitigated", /^forced-ssbd: /],
]) {
  test(`${path} reading ${JSON.stringify(contents)}`, () => {
    const [only, ...others] = hazardsWith({ ...quiet, [path]: contents });
    assert.match(only, expected);
    assert.deepEqual(others, []);
  });
}

test("a variable that reaches the engines is named, without its value", () => {
  const env = { NODE_V8_COVERAGE: "/secret", LD_PRELOAD: "x.so", NODE_OPTIONS: "", HOME: "/" };
  assert.match(
    hazardsWith(quiet, [3], env).join(),
    /^variables: .* LD_PRELOAD and NODE_V8_COVERAGE, [^/]*$/,
  );
});

test("a run warns of such a variable, and records it", async () => {
  const { args, out } = commandStudyOf(printing);
  const env = { NODE_V8_COVERAGE: scratchFolder() };
  const named = /variables: .*NODE_V8_COVERAGE/;
  assert.match((await spectax([...args, "--blocks", "1"], { env })).stderr, named);
  assert.match((await reportOn(out)).studies[0].warnings.join("\n"), named);
});

test("a Node without WebAssembly is told so", async () => {
  const env = { NODE_OPTIONS: "--jitless" };
  const { status, stderr } = await spectax(["run", "quick"], { env });
  assert.deepEqual([status, /Take --jitless out of NODE_OPTIONS/.test(stderr)], [2, true], stderr);
});

test("doctor builds nothing, and says how to", async () => {
  const { status, stdout } = await spectax(["doctor"], {
    env: { XDG_CACHE_HOME: scratchFolder() },
  });
  assert.match(stdout, /d8 is not built[^]*What would spoil a measurement/);
  assert.equal(status, 0);
});
