import assert from "node:assert/strict";
import { test } from "node:test";
import { findStudy } from "../dist/study/study-file.js";
import { scratchFile, scratchFolder, spectax } from "./support/cli.js";

test("parts share a budget, and --engine gives the path of one part's engine", () => {
  const { parts } = findStudy(
    scratchFile("two.yaml", "parts: [{ engine: d8 }, { engine: chromium }]"),
    { engine: "Chromium=/x", budget: 600 },
  );
  assert.deepEqual(
    parts.map(({ engine, stop }) => [engine, stop.budget]),
    [
      ["d8", 300],
      ["Chromium=/x", 300],
    ],
  );
  assert.throws(
    () => findStudy("isolate-or-harden", { engine: "node" }),
    /no part .* runs on node/,
  );
  assert.equal(findStudy("isolate-or-harden", { engine: "chromium=/x" }).parts.length, 2);
});

test("a mistake in a part is reported at its line", async () => {
  const study = scratchFile(
    "s.yaml",
    "mitigations: jitless\nparts:\n  - engine: node\n  - engine: nod",
  );
  const { status, stderr } = await spectax(["run", study, "--dry-run"]);
  assert.match(stderr, /s\.yaml, line 4: unknown engine "nod"/);
  assert.equal(status, 2);
});

test("a study of many arms prints no warning of Node's", async () => {
  const nine = Array.from("abcdefghi", (name) => `  ${name}: { on: { env: { ${name}: 1 } } }\n`);
  const study = scratchFile("many.yaml", `design: apart\ndefine:\n${nine.join("")}`);
  const brief = ["--engine", "node", "--suite", "micro:branch", "--blocks", "1"];
  const { status, stderr } = await spectax(["run", study, ...brief]);
  assert.doesNotMatch(stderr, /\(node:\d+\)/);
  assert.equal(status, 0);
});

test("the quick study needs no build", async () => {
  const env = { XDG_CACHE_HOME: scratchFolder() };
  const brief = ["--suite", "octane:regexp", "--blocks", "1"];
  const { status, stdout } = await spectax(["run", "quick", ...brief], { env });
  assert.match(stdout, /^no-optimizer +-?[\d.]+% .* verified/m);
  assert.equal(status, 0);
});
