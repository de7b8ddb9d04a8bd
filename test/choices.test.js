// What reports make of page loads, from records whose truth is known.

import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse } from "../dist/analyse/results.js";
import { renderReport } from "../dist/report/index.js";
import { parseNetwork } from "../dist/study/network.js";
import { metricsIn } from "../dist/study/plan.js";
import { syntheticSitting } from "./support/synthetic.js";

/** `loadOf` gives an arm's values, and how many of its ten requests had no answer. */
function sittingOfLoads(options, loadOf) {
  const { sitting, entries } = syntheticSitting({ name: "a", tests: ["page"], ...options });
  Object.assign(sitting.plan, {
    timing: "loads",
    metrics: metricsIn({ time: "ms", memory: "MiB" }),
  });
  const loads = entries.map((entry) => {
    if (entry.type !== "turns") return entry;
    const { block, test, arm } = entry;
    const { unanswered = 0, fidelity, ...values } = loadOf(arm, block, test);
    const traffic = { requests: 10, unanswered, names: [], fidelity };
    return { type: "load", block, test, arm, values, traffic };
  });
  return { sitting, entries: loads };
}

const jsonOf = async (...files) => JSON.parse(await renderReport("json", analyse(files)));

test("the report says which of two mitigations is cheaper, for what", async () => {
  const costs = { jitless: 0, ssbd: 0 };
  const file = sittingOfLoads({ costs, design: "full" }, (arm, block) => ({
    time: 100 * (arm.includes("jitless") ? 1.5 : 1) * (arm.includes("ssbd") ? 1.2 : 1),
    memory: 100 + (arm === "ssbd" ? (-1) ** block : 0),
  }));
  const [time, memory] = (await jsonOf(file)).studies[0].choices;
  assert.deepEqual(
    [time.overhead.toFixed(3), time.cheaper, memory.cheaper],
    ["0.250", "ssbd", null],
  );
  assert.match(await renderReport("text", analyse([file])), /^memory .* no clear difference$/m);
});

test("a cost is given against the round-trip time, in milliseconds and as a share", async () => {
  const files = [100, 0, 20].map((ms) =>
    sittingOfLoads(
      { hour: ms, costs: { ssbd: 0 }, settings: { network: parseNetwork(`${ms}ms`) } },
      (arm) => ({ time: 100 + 5 * ms + (arm === "ssbd" ? 60 : 0), memory: 1 }),
    ),
  );
  const { networkCosts } = await jsonOf(...files);
  assert.deepEqual(
    networkCosts.map(({ roundTripMs, addedMs, overhead }) =>
      [roundTripMs, addedMs.value, 100 * overhead].map(Math.round),
    ),
    [
      [0, 60, 60],
      [20, 60, 30],
      [100, 60, 10],
    ],
  );
  assert.ok((await renderReport("svg", analyse(files))).has("network-d8-ssbd.svg"));
});

test("requests without an answer are warned of if they are many, or differ between arms", async () => {
  for (const [unansweredIn, expected] of [
    [() => 1, /^$/],
    [() => 3, /^page had no answer to 30\.0% of its requests[^|]*$/],
    [(arm) => Number(arm === "ssbd"), /^The arms did not load the same page.* ssbd 1\.$/],
  ]) {
    const file = sittingOfLoads({ costs: { ssbd: 0 } }, (arm) => {
      return { time: 1, memory: 1, unanswered: unansweredIn(arm) };
    });
    assert.match((await jsonOf(file)).studies[0].warnings.join("|"), expected);
  }
});

test("a load that lacks its frames or most of its scripts is in doubt", async () => {
  for (const [loadedIn, doubts] of [
    [() => [5, 6, 4], []],
    [() => [3, 8, 8], ["missing-frames"]],
    [() => [7, 5, 8], ["missing-frames"]],
    [(arm) => [arm === "ssbd" ? 7 : 8, 8, 8], ["uneven-frames"]],
    [() => [8, 8, 3], ["missing-scripts"]],
  ]) {
    const file = sittingOfLoads({ costs: { ssbd: 0 } }, (arm) => {
      const [frames, sites, scripts] = loadedIn(arm).map((loaded) => ({ wanted: 8, loaded }));
      const more = { missingFrames: [], laterFrames: 20, nearMatches: 3 };
      return { time: 1, memory: 1, fidelity: { frames, sites, scripts, bytes: scripts, ...more } };
    });
    const { effects, studies } = await jsonOf(file);
    assert.deepEqual(effects[0].doubts, doubts);
    assert.equal(studies[0].traffic[0].fidelity.scripts.share, loadedIn("")[2] / 8);
  }
});

test("each page's cost stands beside their mean", async () => {
  const files = [0, 20].map((ms) =>
    sittingOfLoads(
      {
        hour: ms,
        costs: { ssbd: 0 },
        tests: ["plain", "framed"],
        settings: { network: parseNetwork(`${ms}ms`) },
      },
      (arm, _, test) => ({ time: arm === "ssbd" && test === "framed" ? 400 : 100, memory: 1 }),
    ),
  );
  for (const format of ["text", "md", "tex"])
    assert.match(await renderReport(format, analyse(files.slice(1))), /framed[ |&]+300\.0/);
  assert.match(
    await renderReport("html", analyse(files.slice(1))),
    /mean over 2 pages, from 0\.0% .* for plain to 300\.0% .* for framed/,
  );
  assert.match(await renderReport("text", analyse(files)), /^of which framed +300\.0%/m);
});
