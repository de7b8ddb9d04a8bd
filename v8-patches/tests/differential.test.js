// The hardened engine must compute what the plain one does. SPECTAX_PROGRAMS and SPECTAX_SEED
// give the long form.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runBlock } from "../../dist/measure/blocks.js";
import { selectSuite } from "../../dist/plan/suites.js";
import { withTiers } from "../../dist/prove/probes.js";
import { outputOf } from "../../dist/support/commands.js";
import { d8With, describeWithEngine, inEngine, messagesIn, patchedMitigations } from "./engine.js";

const { SPECTAX_PROGRAMS = "20", SPECTAX_SEED = "1" } = process.env;

const flagOf = (name) => `--spectre-${name}`;
const protecting = patchedMitigations.filter((name) => !name.endsWith("-detached"));
const configurations = {
  ...Object.fromEntries(patchedMitigations.map((name) => [name, [flagOf(name)]])),
  "all together": protecting.map(flagOf),
};

const stresses = {
  "forced tiers": [],
  Turbolev: ["--turbolev", "--wasm-enforce-bounds-checks"],
  "deopt stress": ["--deopt-every-n-times=13"],
  "GC stress": ["--gc-interval=4000", "--stress-compaction"],
};

async function runPrograms(flags, stress) {
  const d8 = await d8With(...flags, ...stresses[stress], "--single-threaded");
  const script = [...withTiers("wasm-accesses.js"), inEngine("programs.js")];
  return messagesIn(await outputOf([...d8, ...script, "--", SPECTAX_SEED, SPECTAX_PROGRAMS]));
}

describeWithEngine("generated programs give the same results", () => {
  for (const stress of Object.keys(stresses)) {
    describe(`under ${stress}`, { concurrency: 2 }, () => {
      let plain;
      // Poisoning adds checks in Maglev, which changes where every nth one falls.
      const comparable = (runs) =>
        stress === "deopt stress" ? runs.map(({ outcomes }) => outcomes) : runs;

      for (const [name, flags] of Object.entries(configurations)) {
        test(name, async () => {
          const [expected, hardened] = await Promise.all([
            (plain ??= runPrograms([], stress)),
            runPrograms(flags, stress),
          ]);
          assert.equal(expected.length, SPECTAX_PROGRAMS * 4);
          assert.deepEqual(comparable(hardened), comparable(expected));
        });
      }
    });
  }

  test("which run in the optimising tiers, deoptimise, trap and throw", async () => {
    const runs = await runPrograms([], "forced tiers");
    for (const tier of ["Maglev", "Turbofan"]) {
      const counts = runs.filter((run) => run.tier === tier).map(({ deopts }) => deopts);
      assert.ok(counts.filter((count) => count > 0 && count < 10).length > counts.length / 2, tier);
    }
    const outcomes = runs.map((run) => run.outcomes).join();
    for (const error of [/RuntimeError/, /RangeError/, /TypeError/]) assert.match(outcomes, error);
  });
});

describeWithEngine("Octane's 15 tests pass their own checks", () => {
  // The other fences are slow, so they run only together.
  const cheap = ["index-masking", "pointer-poisoning"];
  const pairs = [cheap, ["all together", "call-fence"]];

  describe("with", { concurrency: 2 }, () => {
    for (const names of pairs) {
      test(names.join(", and with "), async () => {
        const workload = selectSuite("octane", "paired");
        for (const work of workload.tests.flatMap(({ parts }) => Object.values(parts))) {
          Object.assign(work, { warmup: 0, window: Math.ceil(work.window / 40) });
        }
        // It checks its result in this iteration.
        workload.tests.find(({ name }) => name === "NavierStokes").parts.NavierStokes.window = 15;
        const [first, second] = await Promise.all(names.map((n) => d8With(...configurations[n])));
        const entries = [];
        const bench = {
          workload,
          seed: 1,
          commands: new Map(Object.entries({ baseline: first, control: second })),
          limits: { patience: 300_000 },
          history: [],
          record: (entry) => entries.push(entry),
          progress: { advance() {}, note() {} },
        };
        await runBlock(bench, 1);
        assert.deepEqual(
          entries.filter(({ type }) => type === "failure"),
          [],
        );
        assert.equal(new Set(entries.flatMap(({ test }) => test ?? [])).size, 15);
      });
    }
  });
});
