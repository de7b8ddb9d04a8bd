import assert from "node:assert/strict";
import { test } from "node:test";
import { mean } from "d3-array";
import { randomNormal } from "d3-random";
import { analyse } from "../dist/analyse/results.js";
import { blocksLeft } from "../dist/run/stopping.js";
import { seededRandom } from "../dist/system/random.js";
import { findEffect, sittingOf } from "./support/records.js";

const trueOverhead = 0.05;

/** Adds blocks until the rule says stop. A slow block takes longer, as on a real machine. */
function studyUntil(rule, noise) {
  const history = [{ sitting: sittingOf(), entries: [] }];
  for (let block = 1; blocksLeft(rule, history) > 0; block++) {
    const ms = (1 + trueOverhead) * Math.exp(noise());
    const turns = (arm, time) => ({
      type: "turns",
      block,
      test: "A",
      arm,
      iterations: [1],
      ms: [time],
    });
    history[0].entries.push(turns("baseline", 1), turns("m", ms), {
      type: "block-end",
      block,
      seconds: 1 + ms,
    });
  }
  return { ...findEffect(analyse(history)[0], "m"), history };
}

const noises = {
  normal: (random) => randomNormal.source(random)(0, 0.02),
  "heavy-tailed": (random) => {
    const normal = randomNormal.source(random)(0, 0.012);
    return () => normal() * (random() < 0.1 ? 4 : 1);
  },
};

for (const rule of [{ precision: 0.015 }, { precision: 0.01 }, { budget: 25 }]) {
  for (const [name, source] of Object.entries(noises)) {
    test(`intervals still cover with ${JSON.stringify(rule)} and ${name} noise`, (t) => {
      const noise = source(seededRandom(name, JSON.stringify(rule)));
      const studies = Array.from({ length: 1000 }, () => studyUntil(rule, noise));
      const hits = studies.filter(
        ({ low, high }) => low <= trueOverhead && trueOverhead <= high,
      ).length;
      t.diagnostic(
        `${hits} of 1000, in ${mean(studies, ({ blocks }) => blocks).toFixed(1)} blocks`,
      );
      assert.ok(hits >= 929 && hits <= 980, `${hits}`);
      if (!rule.precision) return;
      assert.ok(
        studies.every(
          ({ low, high, blocks }) => blocks >= 10 && (high - low) / 2 <= rule.precision,
        ),
      );
    });
  }
}

test("a budget counts earlier sittings, and allows one block however small it is", () => {
  const { blocks, history } = studyUntil({ budget: 10 }, () => 0);
  assert.equal(blocks, 4);
  assert.equal(blocksLeft({ budget: 15 }, history), 3);
  assert.equal(studyUntil({ budget: 0.1 }, () => 0).blocks, 1);
});

test("the first rule to be met stops the study", () => {
  const noise = noises.normal(seededRandom(1));
  assert.equal(studyUntil({ precision: 1e-6, blocks: 12 }, noise).blocks, 12);
  assert.equal(studyUntil({ precision: 0.5, budget: 1e6 }, noise).blocks, 10);
});
