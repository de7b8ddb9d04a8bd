// Native programs, through the real command line and launcher. They need no engine, so they also
// carry the tests of stopping and resuming.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { report } from "../dist/index.js";
import { storeBypass } from "../dist/prove/speculation-control.js";
import { readRecords, writeRecords } from "../dist/records/folder.js";
import { entriesOf } from "../dist/records/format.js";
import { inProject } from "../dist/system/paths.js";
import { attempt } from "../dist/system/programs.js";
import { scratchFolder, spectax, textReportOn } from "./support/cli.js";
import { commandStudyOf, measureBriefly, printing } from "./support/command-study.js";
import { until } from "./support/wait.js";

const blocksIn = (out) => entriesOf("block-end", readRecords(out)).map(({ block }) => block);

describe("a command", () => {
  test("is measured by the last time or rate that it prints, whatever the locale or environment", async () => {
    for (const [meaning, expected] of [
      ["time", 105 / 100],
      ["rate", 100 / 105],
    ]) {
      const { args, out } = commandStudyOf(
        `[ "$LC_ALL" = C ] || exit 1; ${printing}`,
        `${meaning}-figure: took (\\S+)`,
      );
      const { status, stdout } = await spectax([...args, "--blocks", "2"], {
        env: { SLOW: "9", LC_ALL: "de_DE.UTF-8" },
      });
      assert.equal(status, 0);
      assert.match(stdout, /^slow .* unverified/m);
      const { effects, levels } = await report([out]);
      assert.ok(Math.abs(effects[0].overhead + 1 - expected) < 1e-12);
      assert.deepEqual(
        levels.map(({ value }) => Math.round(value)),
        [100, 100, 105],
      );
    }
  });

  test("has a new plan when a file that it names changes, unless it wrote that itself", async () => {
    const cwd = scratchFolder();
    const args = ["run", "--command", "sh -c 'cat in.txt; date +%N >> out.txt'", "--out", "r"];
    const once = [...args, "--time-figure", "(\\d+)", "--mitigation", "none", "--blocks", "1"];
    const statusWith = async (text) => {
      writeFileSync(join(cwd, "in.txt"), text);
      return spectax(once, { cwd });
    };
    await statusWith("1");
    assert.match(await textReportOn(cwd), /these files as they were: in\.txt\./);
    assert.equal((await statusWith("1")).status, 0);
    const { status, stderr } = await statusWith("2");
    assert.deepEqual([status, /what it reads/.test(stderr)], [2, true], stderr);
  });

  test("is timed whole, under SSBD where the host allows it", async () => {
    const out = scratchFolder();
    const { status, stdout, stderr } = await spectax([
      "run",
      "--command",
      "sleep 0.05",
      "--blocks",
      "1",
      "--out",
      out,
    ]);
    assert.match(stdout + stderr, /index-masking is unavailable \(native does not have it/);
    const proved = /ssbd is verified .*"thread mitigated".*"thread vulnerable"/;
    assert.match(await textReportOn(out), storeBypass.obstacle() ? /ssbd is unavailable/ : proved);
    assert.equal(status, 0);
    assert.ok((await report([out])).levels.every(({ value }) => value >= 50));
  });

  test("is read in one unit, whichever it prints, and its line is shown once", async () => {
    const { args, out } = commandStudyOf(
      '[ -z "$SLOW" ] && echo mean 902.0 us || echo mean 1.0824 ms',
      "time-figure: mean ([\\d.]+)",
    );
    await spectax([...args, "--blocks", "1"]);
    const { stdout, stderr } = await spectax([...args, "--blocks", "3"]);
    for (const output of [stdout, stderr])
      assert.equal(output.match(/such as [\d.]+ in "mean [\d.]+ [um]s"/g).length, 1);
    const { effects, studies } = await report([out]);
    assert.deepEqual(
      [effects[0].low.toFixed(6), effects[0].high.toFixed(6)],
      ["0.200000", "0.200000"],
    );
    assert.match(studies[0].warnings.join(), /the same figure in every block/);
  });

  test("whose arms give their figures in different lines is warned of", async () => {
    const { args } = commandStudyOf(
      'echo "mean $$ ms"; [ -z "$SLOW" ] || echo "max $$ ms"',
      "time-figure: (\\d+) ms",
    );
    const { stdout } = await spectax([...args, "--blocks", "2"]);
    assert.match(stdout, /in different lines.*"max \d+ ms"/);
    assert.doesNotMatch(stdout, /the same figure/);
  });

  test("cannot tell that its output is discarded, and can open its own streams", async () => {
    const opening = "echo took 1 >/dev/stdout && echo x >/dev/stderr && cat /dev/stdin";
    const script = `! [ /dev/stdout -ef /dev/null ] && ${opening}`;
    const { status, stdout } = await spectax([...commandStudyOf(script).args, "--blocks", "1"]);
    assert.deepEqual([status, /left work running/.test(stdout)], [0, false], stdout);
    const { shortfall, text } = await measureBriefly(commandStudyOf(script, ""));
    assert.deepEqual([shortfall, /left work running/.test(text)], [undefined, false], text);
  });

  test("that leaves work running is warned of, and passes no limit", async () => {
    const study = commandStudyOf("sleep 600 & sleep 0.2", "max-overhead: 1000%");
    const { text, verdict, shortfall } = await measureBriefly(study, { blocks: 2 });
    assert.match(text, /left work running .* killed/);
    assert.match(verdict, /^Against the limit.*it left work running/);
    assert.equal(shortfall.status, 5);
  });

  for (const [figure, message] of [
    ["0", /no positive number/],
    ["nan", /no positive/],
    ["1,5", /no positive/],
    ["", /no line matches/],
  ]) {
    test(`whose figure is "${figure}" fails in that arm, with a command that repeats it`, async () => {
      const { args, out } = commandStudyOf(`[ -z "$SLOW" ] && echo took 1 || echo took ${figure}`);
      const { status, stdout } = await spectax([...args, "--blocks", "2"]);
      assert.match(stdout, /- 1 in the slow arm/);
      const { effects, studies } = await report([out]);
      const [failure] = studies[0].failures;
      assert.match(failure.message, message);
      assert.equal(
        (await attempt(["sh", "-c", failure.command])).stdout.trim(),
        `took ${figure}`.trim(),
      );
      assert.deepEqual([status, effects[0].overhead, effects[1].overhead], [1, null, 0]);
    });
  }
});

test("--max-overhead exits with 0, 4 or 5", async () => {
  // The slow arm prints six times as much, and no two runs print the same.
  const { args, out } = commandStudyOf(
    "echo >>runs; echo took $((100000 * (1 + ${SLOW:-0}) + $(wc -l <runs)))",
  );
  /** A made-up figure shows no slowdown, so the copy is of records that say that it did. */
  const sensitiveFolderOf = async (blocks) => {
    await spectax([...args, "--blocks", blocks]);
    const [files, copy] = [readRecords(out), scratchFolder()];
    for (const file of files) {
      file.sitting.sensitivity[0].shown = 1;
      writeRecords(copy, file);
    }
    return ["--blocks", blocks, "--out", copy];
  };
  const [brief, long] = [await sensitiveFolderOf(1), await sensitiveFolderOf(6)];
  for (const [folder, limit, status, verdict] of [
    [brief, "2000%", 5, "undecided"],
    [long, "2000%", 0, "below"],
    [long, "50 %", 4, "above"],
  ]) {
    const run = await spectax(["run", args[1], ...folder, "--max-overhead", limit]);
    assert.match(run.stdout, new RegExp(`limit of \\d+%: ${verdict} \\(slow`));
    assert.equal(run.status, status);
  }
});

test("a figure that never moves passes no limit", async () => {
  const { args } = commandStudyOf(printing);
  const { status, stdout } = await spectax([...args, "--blocks", "2", "--max-overhead", "1000%"]);
  assert.equal(status, 5);
  assert.match(/^Against the limit.*/m.exec(stdout)[0], /the printed figure never varies/);
});

test("--precision takes ten blocks at least, and a dry run then expects none", async () => {
  const { args, out } = commandStudyOf(printing);
  await spectax([...args, "--precision", "1%"]);
  assert.equal(blocksIn(out).length, 10);
  assert.match(
    (await spectax([...args, "--precision", "1%", "--dry-run"])).stdout,
    /for 0 more blocks/,
  );
});

describe("the same command resumes, and counts each block once,", { timeout: 600_000 }, () => {
  const resume = async ({ args, out }) => {
    assert.equal((await spectax([...args, "--blocks", "12"])).status, 0);
    assert.deepEqual(
      blocksIn(out),
      Array.from({ length: 12 }, (_, n) => n + 1),
    );
    assert.equal((await report([out])).effects[0].blocks, 12);
  };

  for (const [signal, status] of [
    ["SIGINT", 3],
    ["SIGTERM", 3],
    ["SIGHUP", null],
    ["SIGKILL", null],
  ]) {
    test(`after ${signal}, which no descendant outlives`, async () => {
      // In the slow arm's third run it starts a daemon, and waits.
      const study = commandStudyOf(`${printing}; [ -n "$SLOW" ] || exit 0
        echo >>runs; [ "$(wc -l <runs)" = 3 ] || exit 0
        (setsid sh -c 'trap "" TERM; echo $$ >>pids; exec sleep 600' >/dev/null 2>&1 &)
        echo $$ >>pids; exec sleep 600`);
      const list = join(study.folder, "pids");
      const pids = () => (existsSync(list) ? (readFileSync(list, "utf8").match(/\d+/g) ?? []) : []);
      let stopping;
      const watch = (runner) =>
        (stopping ??= until(() => pids().length === 2, "the daemon").then(() =>
          runner.kill(signal),
        ));
      assert.equal((await spectax([...study.args, "--blocks", "12"], { watch })).status, status);
      await until(() => pids().every((pid) => !existsSync(`/proc/${pid}`)), "their end");
      assert.deepEqual(blocksIn(study.out), [1, 2]);
      await resume(study);
    });
  }

  test("after the disk has filled in mid-record", async () => {
    const study = commandStudyOf(printing);
    await spectax([...study.args, "--blocks", "1"]);
    const records = join(study.out, "records");
    const size = readFileSync(join(records, readdirSync(records)[0])).length;
    const limited = [
      "prlimit",
      `--fsize=${size + 600}`,
      process.execPath,
      inProject("dist", "main.js"),
    ];
    const { ending, stderr } = await attempt([...limited, ...study.args, "--blocks", "12"]);
    assert.match(stderr, /no room in .*The same command resumes/);
    assert.equal(ending, "exit status 3");
    assert.ok(blocksIn(study.out).length > 1);
    await resume(study);
  });
});

test("a full disk leaves a study's old page whole", async () => {
  const { args, out } = commandStudyOf(printing);
  await spectax([...args, "--blocks", "1"]);
  const page = readFileSync(join(out, "report.html"), "utf8");
  const limited = ["prlimit", "--fsize=1000", process.execPath, inProject("dist", "main.js")];
  const { stderr } = await attempt([...limited, ...args, "--blocks", "1"]);
  assert.match(stderr, /no room/);
  assert.equal(readFileSync(join(out, "report.html"), "utf8"), page);
});

test("a folder of another plan is refused, and the difference named", async () => {
  const { args, folder } = commandStudyOf(printing);
  await spectax([...args, "--blocks", "1"]);
  assert.match((await spectax([...args, "--seed", "2"])).stderr, /the seed is 1 there, and 2 here/);
  assert.match(
    (await spectax([...args, "--rate-figure", "(1)"])).stderr,
    /the test my program is /,
  );
  appendFileSync(join(folder, "my program"), "# rebuilt\n");
  const { status, stderr } = await spectax(args);
  assert.match(stderr, /the engine is native my program \(\w+\) there/);
  assert.equal(status, 2);
});
