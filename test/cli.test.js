import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { inProject } from "../dist/support/paths.js";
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
    [["run", "--scoring", "oficial"], /Did you mean "official"/],
    [["run", "defualt"], /Did you mean "default"/],
    [["run", "--blocks", "0"], /whole number from 1/],
    [["--blocks", "2.5"], /whole number from 1/],
    [["run", "--script", "missing.js"], /cannot read the script.*missing\.js/],
    [["run", "--script", "."], /not a regular file/],
    [["run", "--script", "x.js", "--suite", "octane"], /cannot be used with/],
    [["run", "--script", "x.js", "--scoring", "official"], /no official score/],
    [["run", "--block", "3"], /Did you mean --blocks/],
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
    assert.match(stderr, /need Linux on x64, and this is linux on arm64/);
    assert.equal(status, 1);
  }
  const sample = inProject("test", "samples", "version-1");
  assert.match((await spectax(["report", sample], options)).stdout, /index-masking/);
});
