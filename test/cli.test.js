import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { inProject } from "../dist/system/paths.js";
import { scratchFolder, spectax } from "./support/cli.js";

describe("bad input exits with 2 and its cause, before anything is built", () => {
  const cases = [
    [["run", "--mitigation", "index-maskng"], /Did you mean "index-masking"/],
    [["verify", "--mitigation", "ssbd,sbd"], /Did you mean "ssbd"/],
    [["run", "--suite", "octan"], /Did you mean "octane"/],
    [["run", "--suite", "OCTANE:richards,spley"], /Did you mean "Splay"/],
    [["run", "--suite", "octane:"], /names no test/],
    [["run", "--engine", "v8"], /Did you mean "d8"/],
    [["run", "--engine", "constructor"], /unknown engine/],
    [["run", "--engine", "d8=missing"], /missing is not an executable/],
    [["run", "--engine", "d8=/bin/true"], /not a d8/],
    [["run", "--engine", "node=/bin/true"], /not Node/],
    [["run", "--engine", "spidermonkey=/bin/true"], /not SpiderMonkey/],
    [["run", "--engine", "chromium=/bin/true"], /not Chromium/],
    [["run", "--engine", "firefox=/bin/true"], /not Firefox/],
    [["run", "--suite", "pageload"], /pageload does not run on d8.* chromium, firefox/],
    [["run", "--engine", "chromium", "--suite", "pageload:plane"], /Did you mean "plain"/],
    [["run", "--engine", "chromium", "--suite", "pageload", "--source", "."], /no pages\.yaml/],
    [["run", "--scoring", "oficial"], /Did you mean "official"/],
    [["run", "defualt"], /Did you mean "default"/],
    [["run", "--blocks", "0"], /whole number from 1/],
    [["--blocks", "2.5"], /whole number from 1/],
    [["run", "--script", "missing.js"], /cannot read the script.*missing\.js/],
    [["run", "--script", "."], /not a regular file/],
    [["run", "--script", "x.js", "--suite", "octane"], /cannot be used with/],
    [["run", "--script", "x.js", "--scoring", "official"], /no official score/],
    [["run", "--block", "3"], /Did you mean --blocks/],
    [["run", "--design", "leave-1-out"], /Did you mean "leave-one-out"/],
    [["run", "--precision", "0.5"], /--precision.* not a percentage/],
    [["run", "--budget", "10"], /--budget.* not a duration/],
    [["run", "--suite", "micro", "--scoring", "official"], /micro has no official scoring/],
    [["run", "--suite", "jetstream2", "--source", "nowhere"], /neither a folder nor a git URL/],
    [["run", "--source", "."], /no test can run.* lacks base\.js/],
    [["run", "--command", "true | true"], /no shell runs the command, so \| needs/],
    [["run", "--command", "ls *.js"], /so \*\.js needs/],
    [["run", "--command", "ls $HOME"], /so \$HOME needs/],
    [["run", "--command", "echo 'it"], /unclosed quote/],
    [["run", "--command", " "], /command is empty/],
    [["run", "--command", "no-such-program"], /no-such-program is not an executable/],
    [["run", "--command", "true", "--engine", "d8"], /runs in no engine/],
    [["run", "--command", "true", "--rate-figure", "\\d+"], /exactly one group/],
    [["run", "--rate-figure", "(1)"], /only a command has/],
    [["run", "missing.yaml"], /cannot read missing\.yaml/],
    [["reprot"], /Did you mean report/],
    [["report", "."], /not a results folder/],
    [["report", inProject("test", "samples", "version-1"), "--format", "htm"], /mean "html"/],
  ];
  for (const [args, message] of cases) {
    test(args.join(" ").replace(inProject(), ""), async () => {
      const cache = scratchFolder();
      const { status, stdout, stderr } = await spectax(args, { env: { XDG_CACHE_HOME: cache } });
      assert.match(stderr, message);
      assert.deepEqual([status, stdout, readdirSync(cache)], [2, "", []]);
    });
  }
});

test("list names the mitigations and Octane's 15 tests", async () => {
  const { status, stdout } = await spectax(["list"]);
  assert.equal(status, 0);
  assert.match(stdout, /index-masking[^]*ssbd/);
  assert.equal(/Tests of octane\n(.*)/.exec(stdout)[1].split(",").length, 15);
});

test("a host that is not Linux x64 is told so at once, and can still report", async () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process, "arch", { value: "arm64" })';
  const options = { nodeFlags: ["--import", pretend], env: { XDG_CACHE_HOME: scratchFolder() } };
  for (const args of [[], ["build"], ["verify"], ["d8"]]) {
    const { status, stderr } = await spectax(args, options);
    assert.match(stderr, /d8 needs Linux on x64, and this is linux on arm64/);
    assert.equal(status, 1);
  }
  const sample = inProject("test", "samples", "version-1");
  assert.match((await spectax(["report", sample], options)).stdout, /index-masking/);
});

test("a dry run builds nothing, and prints each command line and the expected time", async () => {
  const options = [
    "--mitigation",
    "retpoline,call-fence",
    "--suite",
    "octane:splay,zlib",
    "--blocks",
    "100",
  ];
  const cache = scratchFolder();
  const { status, stdout, cwd } = await spectax(["run", ...options, "--dry-run"], {
    env: { XDG_CACHE_HOME: cache },
  });
  const commands = stdout.split("\n").filter((line) => /^[^#]/.test(line));
  assert.equal(commands.length, 5 * 2);
  assert.match(
    commands.at(-1),
    /--cpu=\d+ -- d8 .* --spectre-retpoline --spectre-call-fence .*zlib\.js/,
  );
  assert.match(stdout, /Expected time: about \d+ min for 100 more blocks of 5 arms/);
  assert.deepEqual([status, readdirSync(cwd), readdirSync(`${cache}/spectax`)], [0, [], ["tools"]]);
});
