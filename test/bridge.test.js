// Two recipes of d8 on simulated machines, and the bridge that may join them.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { mean, range } from "d3-array";
import { analyse } from "../dist/analyse/results.js";
import { recipeFor, recordOfRecipe } from "../dist/study/recipe.js";
import { renderReport } from "../dist/report/index.js";
import { identityOf } from "../dist/study/facts.js";
import { cpus, probedSitting } from "./support/synthetic.js";

const today = recordOfRecipe(recipeFor("patched"));
const [first, second] = ["first", "second"].map((patches) => ({ ...today, patches }));
const costs = { "index-masking": 0.04, "pointer-poisoning": 0.1, "call-fence": 0.02 };

/** `dearer` is what the newer recipe's poisoning costs beyond the older's. */
function bridgeOf({
  dearer = 0,
  older = first,
  newer = today,
  name = "bridge",
  seed = 1,
  ...rest
} = {}) {
  const common = { name, study: "bridge", hour: 5, ...rest };
  const own = probedSitting({
    ...common,
    seed,
    recipe: newer,
    costs: { ...costs, "pointer-poisoning": 0.1 + dearer },
  });
  const old = probedSitting({ ...common, seed: -seed, costs });
  const isTwin = (arm) => arm !== undefined && arm !== "control";
  const { plan } = own.sitting;
  for (const arm of old.sitting.plan.arms.filter(({ name }) => isTwin(name)))
    plan.arms.push({
      ...arm,
      name: `old ${arm.name}`,
      twinOf: arm.name,
      binaryHash: "old",
      recipe: older,
    });
  const twins = old.entries
    .filter(({ arm }) => isTwin(arm))
    .map((each) => ({ ...each, arm: `old ${each.arm}` }));
  return {
    sitting: { ...own.sitting, planHash: identityOf(plan) },
    entries: [...twins, ...own.entries].sort((a, b) => a.block - b.block),
  };
}

const on = (name, recipe) =>
  probedSitting({
    name,
    cpu: cpus[name],
    recipe,
    engineHash: recipe.patches,
    costs: { ...costs, ssbd: 0.3 },
  });
const machines = [on("zen2", first), on("zen5", today)];
const jsonOf = async (records, selection) =>
  JSON.parse(await renderReport("json", analyse(records, selection)));
const cpusOf = ({ trends }, mitigation) =>
  trends
    .filter((trend) => trend.mitigation === mitigation)
    .map(({ generations }) => generations.map(({ core }) => core).join());

describe("a bridge between recipes that agree", () => {
  const records = [...machines, bridgeOf()];

  test("joins their steps and total, but not what it did not measure", async () => {
    const report = await jsonOf(records);
    assert.deepEqual(
      report.bridges.map(({ verdict, holds, state }) => [verdict, holds, state]),
      [["agree", true, "alone"]],
    );
    assert.deepEqual(cpusOf(report, "pointer-poisoning"), ["Zen 2,Zen 3,Zen 5"]);
    assert.deepEqual(cpusOf(report, "total").sort(), ["Zen 2", "Zen 2,Zen 3,Zen 5", "Zen 5"]);
    assert.deepEqual(cpusOf(report, "ssbd").sort(), ["Zen 2", "Zen 5"]);
    assert.ok(report.testTrends.every(({ bridges }) => bridges.length === 0));
  });

  test("is named, with the difference, at the top of a report that leans on it", async () => {
    const [opening] = (await renderReport("md", analyse(records))).split("\n\n## ");
    const [, answer, ...others] = opening.split("\n\n");
    const leaning = others.at(-1);
    assert.match(answer, /from 2019 to 2024, the cost persists/);
    assert.match(
      leaning,
      /edition \w{6}, and the later \w{6}\. A bridge .* was -?0\.\d \[.*\] percentage points/,
    );
  });

  test("still holds when a reader chooses another study", async () =>
    assert.deepEqual(cpusOf(await jsonOf(records, { study: ["synthetic"] }), "index-masking"), [
      "Zen 2,Zen 5",
    ]));

  test("lets the older records lead before any machine has run today's", async () => {
    const { trends } = await jsonOf([on("zen2", first), on("zen4", first), bridgeOf()], {
      study: ["synthetic"],
    });
    assert.deepEqual(
      trends.filter(({ kind }) => kind === "step").map(({ isTodays }) => isTodays),
      [true, true, true, false],
    );
  });
});

describe("recipes stay apart", () => {
  for (const [name, bridges, verdicts] of [
    ["if they differ by 3 points", [bridgeOf({ dearer: 0.03 })], ["differ"]],
    ["or by 3 points the other way", [bridgeOf({ dearer: -0.03 })], ["differ"]],
    ["if a few blocks agree closely", [bridgeOf({ blocks: 3, noise: 1e-5 })], ["undecided"]],
    ["if the blocks are too noisy to tell", [bridgeOf({ noise: 0.04 })], ["undecided"]],
    [
      "if one machine of two finds a difference",
      [bridgeOf(), bridgeOf({ name: "other", dearer: 0.03 })],
      ["agree", "differ"],
    ],
    [
      "if only a chain of bridges links them",
      [bridgeOf({ newer: second }), bridgeOf({ name: "other", older: second })],
      ["agree", "agree"],
    ],
  ]) {
    test(name, async () => {
      const report = await jsonOf([...machines, ...bridges]);
      assert.deepEqual(report.bridges.map(({ verdict }) => verdict).sort(), verdicts);
      assert.ok(cpusOf(report, "index-masking").every((own) => !/Zen 2.*Zen 5/.test(own)));
    });
  }
});

test("the interval of a difference holds the truth 9 times in 10", () => {
  const covered = mean(range(1, 201), (seed) => {
    const [{ differences }] = analyse([
      bridgeOf({ dearer: 0.01, noise: 0.01, tests: ["A"], seed }),
    ])[0].bridges;
    const { low, high } = differences.find(({ mitigation }) => mitigation === "pointer-poisoning");
    return low <= 0.01 && 0.01 <= high;
  });
  assert.ok(covered > 0.85 && covered < 0.95, `${covered}`);
});
