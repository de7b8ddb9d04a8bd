import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { BadInput, Failure, LimitNotMet, Stopped, report, run } from "../dist/index.js";
import { recordFilesIn } from "../dist/records/folder.js";
import { studySchema } from "../dist/study/study-schema.js";
import { inProject } from "../dist/system/paths.js";
import { treeOf } from "../dist/system/process-tree.js";
import { attempt } from "../dist/system/programs.js";
import { folderOf, reportOn, scratchFile, scratchFolder } from "./support/cli.js";
import { blocksOf } from "./support/manual.js";
import { until } from "./support/wait.js";

const script = scratchFile("work.js", "function run() { return Math.sin(Math.random()); }");
const sample = inProject("test", "samples", "version-1");

/** A quick study whose one mitigation doubles the time that it prints. */
const doubling = (options) => ({
  command: "printenv MS",
  "time-figure": "(\\d+)",
  define: { twice: { on: { env: { MS: 2 } }, off: { env: { MS: 1 } } } },
  blocks: 2,
  out: scratchFolder(),
  ...options,
});

test("the manual's example runs, and the library itself prints nothing", async () => {
  const [example] = blocksOf("docs/reference.md", "js");
  const cwd = folderOf({ "study.mjs": example, "my-code.js": readFileSync(script) });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(inProject(), join(cwd, "node_modules", "spectax"));
  const { ok, stdout, stderr } = await attempt([process.execPath, "study.mjs"], { cwd });
  assert.deepEqual([ok, stderr], [true, ""]);
  assert.match(stdout, /^jitless: -?[\d.]+\ncontrol: -?[\d.e-]+\n$/);
});

test("the package exports the library and the documented files, and none of its internals", () => {
  const { resolve } = createRequire(import.meta.url);
  assert.equal(resolve("spectax"), inProject("dist", "index.js"));
  for (const file of [
    "package.json",
    "flags/study.schema.json",
    "reports/microarchitectures.yaml",
    "suites/protocol.yaml",
    "v8-patches/pin.json",
  ])
    assert.equal(resolve(`spectax/${file}`), inProject(file));
  for (const file of ["dist/main.js", "dist/system/paths.js", "runner/fleet/host.sh"])
    assert.throws(() => resolve(`spectax/${file}`), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" });
});

test("run gives what the command prints of its folder, and tells its progress", async () => {
  const events = [];
  const options = doubling({ onEvent: (event) => events.push(event) });
  const result = await run(options);
  assert.deepEqual(result, await reportOn(options.out));
  assert.deepEqual([result.effects[0].mitigation, result.effects[0].overhead], ["twice", 1]);
  assert.ok(events.some(({ text }) => text === `Recording in ${options.out}`));
  const shares = events
    .filter(({ type }) => type === "progress")
    .map(({ share, isOver }) => [share, isOver]);
  assert.deepEqual(shares, [
    [0, false],
    [0.5, false],
    [1, false],
    [1, true],
  ]);
});

test("report gives what the command prints, and takes its choices", async () => {
  assert.deepEqual(await report([sample]), await reportOn(sample));
  const { effects, hosts } = await report([sample], { mitigation: ["ssbd"], anonymise: true });
  assert.deepEqual([...new Set(effects.map(({ mitigation }) => mitigation))], ["ssbd", "control"]);
  assert.match(hosts[0].name, /^host-/);
});

test("two calls at once keep their events apart", async () => {
  const heard = await Promise.all(
    [1, 2].map(async () => {
      const folders = [];
      const onEvent = ({ text }) => folders.push(...(/(?<=^Recording in ).*/.exec(text) ?? []));
      const options = doubling({ onEvent, scoring: "official" });
      await run(options);
      return [folders, [options.out]];
    }),
  );
  for (const [actual, expected] of heard) assert.deepEqual(actual, expected);
});

describe("a signal stops a study, which leaves no process, and the same call resumes it", () => {
  const moments = {
    "before it begins": (stop) => void stop(),
    "while it is prepared": (stop) => void setTimeout(stop, 20),
    "after a block":
      (stop) =>
      ({ text }) =>
        text?.startsWith("After block 1") && stop(),
  };
  for (const [moment, listenerFor] of Object.entries(moments)) {
    test(moment, async () => {
      const controller = new AbortController();
      const onEvent = listenerFor(() => controller.abort());
      const options = {
        engine: "node",
        suite: "micro:branch",
        mitigations: ["no-optimizer"],
        blocks: 2,
        out: scratchFolder(),
      };
      await assert.rejects(run({ ...options, onEvent, signal: controller.signal }), Stopped);
      await until(() => treeOf(process.pid).length === 1, "the end of every process", 10);
      assert.equal((await run(options)).effects[0].blocks, 2);
      assert.equal(process.listenerCount("SIGINT"), listeners);
    });
  }
  const listeners = process.listenerCount("SIGINT");
});

describe("errors have types, and leave the exit status alone", () => {
  const cases = [
    [{ block: 2 }, BadInput, /unknown key "block"\. Did you mean "blocks"/],
    [{ onevent() {} }, BadInput, /no option "onevent" takes a function/],
    [{ out: 1 }, BadInput, /expected string[^]*at out/],
    [{ onEvent: true }, BadInput, /a function[^]*at onEvent/],
    [{ signal: new AbortController() }, BadInput, /AbortSignal[^]*at signal/],
    [null, BadInput, /expected object/],
    [{ blocks: 1.5 }, BadInput, /not a whole number/],
    [{ script, suite: "micro" }, BadInput, /give suite or script, not both/],
    [{ study: "quick", parts: [{ suite: "micro" }] }, BadInput, /a study or parts/],
    [{ engine: "node", mitigations: ["jitles"] }, BadInput, /Did you mean "jitless"/],
    [{ engine: "node", mitigations: ["retpoline"] }, Failure, /retpoline is unavailable/],
    [doubling({ command: "false" }), Failure, /some runs failed/],
    [doubling({ out: join(script, "results") }), Failure, /ENOTDIR/],
    [
      doubling({ "max-overhead": "5%" }),
      LimitNotMet,
      /limit of 5%: undecided \(twice.* 100.0%.* in doubt/,
    ],
  ];
  for (const [options, type, message] of cases) {
    test(message.source, async () => {
      const error = await run(options).then(assert.fail, (thrown) => thrown);
      assert.equal(error.constructor, type);
      assert.match(error.message, message);
      assert.equal(process.exitCode, undefined);
    });
  }

  test("report refuses what is no list of results folders", async () => {
    for (const folders of [sample, [], [1], [scratchFolder()]])
      await assert.rejects(report(folders), BadInput);
  });

  test("report refuses an unknown option, or one of the wrong type", async () => {
    for (const [options, message] of [
      [{ anonymize: true }, /unknown key "anonymize"\. Did you mean "anonymise"/],
      [{ anonymise: "no" }, /expected boolean[^]*at anonymise/],
      [{ suite: "x" }, /expected array[^]*at suite/],
      [{ hosts: 3 }, /expected string[^]*at hosts/],
      [null, /should be a mapping/],
    ])
      await assert.rejects(report([sample], options), { name: "BadInput", message });
  });
});

test("the options' type has every key of a study file", () => {
  const types = readFileSync(inProject("dist", "study", "options.d.ts"), "utf8");
  // It has the schema's own types, but for those that it replaces.
  assert.match(types, /StudyOptions extends Omit<StudyFields, AsText>/);
  const replaced = /type AsText = (.*);/.exec(types)[1].split(" | ").map(JSON.parse);
  assert.deepEqual(
    replaced.filter(
      (key) => !(key in studySchema.shape && new RegExp(`^ {4}"?${key}"?\\?:`, "m").test(types)),
    ),
    [],
  );
});

// Last, since the bundler's process stays for as long as this one does.
test("a change of the working folder during a run has no effect on it", async (t) => {
  const cwd = process.cwd();
  t.after(() => process.chdir(cwd));
  const reading =
    'const { readFileSync } = require("fs"); exports.run = () => readFileSync("data");';
  for (const out of ["out", undefined]) {
    const [first, second] = [folderOf({ "work.cjs": reading, data: "1" }), scratchFolder()];
    process.chdir(first);
    const running = run({
      script: "work.cjs",
      engine: "node",
      mitigations: ["none"],
      blocks: 1,
      out,
    });
    process.chdir(second);
    assert.equal((await running).effects[0].blocks, 1);
    assert.deepEqual(
      [recordFilesIn(join(first, out ?? "results")).length, readdirSync(second)],
      [1, []],
    );
  }
});
