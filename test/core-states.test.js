// The two states of a core, on simulated machines whose truth is known.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { mean, range } from "d3-array";
import { randomExponential, randomNormal } from "d3-random";
import { centreOf, reachesOf } from "../dist/analyse/between-sittings.js";
import { findingsOf } from "../dist/analyse/findings.js";
import { judgeAgainst } from "../dist/analyse/limit.js";
import { analyse } from "../dist/analyse/results.js";
import { estimateOverhead } from "../dist/analyse/statistics.js";
import { renderReport } from "../dist/report/index.js";
import { conclude } from "../dist/run/conclude.js";
import { blocksLeft } from "../dist/run/stopping.js";
import { seededRandom, shuffled } from "../dist/system/random.js";
import { reportOn, scratchFolder, spectax } from "./support/cli.js";
import { findEffect, sittingOf } from "./support/records.js";
import { cpus, folderWith, syntheticSitting } from "./support/synthetic.js";

/** Milliseconds an iteration, alone and shared. */
const paces = { baseline: [1, 1.5], control: [1, 1.5], m: [1.6, 1.8] };
const truth = { alone: 0.6, shared: 0.2 };

/** A core whose states last a random time, and a probe that reads it every 2 ms. */
function simulatedCore(random, lasting, widths = [6, 3.5]) {
  const draw = (state) => randomExponential.source(random)(1 / lasting[state])();
  let [time, state, change, reading] = [0, 0, draw(0), 0];
  return (work, pace) => {
    const [start, readings] = [time, []];
    while (work > 1e-9) {
      const step = Math.min(work * pace[state], change - time);
      for (time += step; reading < time; reading += 2) readings.push(widths[state]);
      work -= step / pace[state];
      if (time >= change) [state, change] = [1 - state, time + draw(1 - state)];
    }
    return { ms: time - start, readings };
  };
}

function simulate({ seed = 1, lasting, iterations = 10, turns = 15, collects, ...rest }) {
  const { cpu = cpus.zen3, widths, pacesOf = paces, host, ...more } = rest;
  const random = seededRandom("core", seed);
  const [run, normal] = [simulatedCore(random, lasting, widths), randomNormal.source(random)()];
  const entries = range(1, 11).flatMap((block) => {
    const own = Object.keys(paces).map((arm) => {
      const place = { type: "turns", block, test: "A", part: "A", arm };
      return { ...place, luck: Math.exp(0.01 * normal()), iterations: [], ms: [], widths: [] };
    });
    for (const turn of range(turns)) {
      for (const entry of shuffled(own, random)) {
        // A collection that only the mitigated arm has, and that doubles its time.
        const extra = collects && entry.arm === "m" && turn === 7 ? turns : 0;
        const { ms, readings } = run(iterations * (1 + extra) * entry.luck, pacesOf[entry.arm]);
        entry.iterations.push(iterations);
        entry.ms.push(ms);
        entry.widths.push(readings);
      }
    }
    return [...own, { type: "block-end", block }];
  });
  const sitting = sittingOf();
  const own = { ...sitting, ...more, host: { ...sitting.host, cpu, ...host } };
  return analyse([{ sitting: own, entries }])[0];
}

describe("each state's interval covers its truth", () => {
  for (const [name, machine] of Object.entries({
    "where states last for several turns": { lasting: [200, 300] },
    "where they last as long as a turn": { lasting: [20, 15] },
    "where every turn is long and mixed": { lasting: [300, 300], iterations: 300, turns: 4 },
  })) {
    test(name, () => {
      const effects = range(150).map((seed) => findEffect(simulate({ ...machine, seed }), "m"));
      for (const [state, overhead] of Object.entries(truth)) {
        const own = effects.map(({ byCore }) => byCore[state]);
        const covered = mean(own, ({ low, high }) => low <= overhead && overhead <= high);
        assert.ok(covered > 0.89, `${state}: ${covered}`);
        assert.ok(Math.abs(mean(own, (each) => each.overhead) - overhead) < 0.01, state);
        assert.ok(mean(own, ({ low, high }) => high - low) < 0.06, state);
      }
    });
  }
});

test("a collection stays in both states, although its turn is always mixed", () => {
  const effects = range(40).map((seed) =>
    findEffect(simulate({ lasting: [20, 20], collects: true, seed }), "m"),
  );
  for (const [state, overhead] of Object.entries(truth)) {
    const ratio = mean(effects, ({ byCore }) => 1 + byCore[state].overhead) / (1 + overhead);
    // Without its turn this would be 1.
    assert.ok(Math.abs(ratio - 2) < 0.35, `${state}: ${ratio}`);
  }
});

describe("the probe's proof", () => {
  const steady = { baseline: [1, 1], control: [1, 1], m: [1.6, 1.6] };
  for (const [name, machine, proof, evidence] of [
    ["holds if the control follows it", {}, "verified", /took [45]\d\.\d% longer/],
    ["fails if it does not", { pacesOf: steady }, "contradicted", /does not follow/],
    [
      "holds above the level that the CPU's numbers imply",
      { widths: [8, 4] },
      "verified",
      /took [45]/,
    ],
    ["holds on a CPU that no table has", { cpu: cpus.unknown }, "verified", /took [45]/],
    [
      "takes no lesser reading for alone",
      { widths: [4.5, 3] },
      "unavailable",
      /hardly ever read 6/,
    ],
    [
      "holds for another loop's readings",
      { widths: [4.5, 3], probeLoop: "new" },
      "verified",
      /took [45]/,
    ],
  ]) {
    test(name, () => {
      const result = simulate({ lasting: [200, 300], ...machine });
      assert.equal(result.core.proof, proof);
      assert.match(result.core.evidence, evidence);
      assert.equal(findEffect(result, "m").byCore === null, proof !== "verified");
    });
  }

  const bare = { hypervisor: null, smt: "on" };
  for (const [name, machine, proof] of [
    ["is not known in a guest", { host: { ...bare, hypervisor: "KVM" } }, "unavailable"],
    ["is alone on an idle machine that is no guest", { host: bare }, "unverified"],
    ["is not known if that was loaded", { host: bare, hazards: [{ name: "load" }] }, "unavailable"],
  ]) {
    test(`a state that never changes, on an unknown CPU, ${name}`, () => {
      const { core, state } = simulate({ lasting: [1e12, 1], cpu: cpus.unknown, ...machine });
      assert.deepEqual([core.proof, state], [proof, proof === "unverified" ? "alone" : null]);
    });
  }

  test("is lacking on a core that is never shared, whose one state is the figure of all turns", () => {
    const result = simulate({ lasting: [1e12, 1] });
    const { overhead, byCore } = findEffect(result, "m");
    assert.deepEqual(
      [result.core.proof, byCore.shared, byCore.alone.share],
      ["unverified", null, 1],
    );
    assert.ok(Math.abs(byCore.alone.overhead - overhead) < 1e-3);
  });
});

const masking = (alone, shared, turns) => ({
  costs: { "index-masking": alone },
  shared: { "index-masking": shared, turns },
  noise: 1e-4,
});

describe("reports", () => {
  // The newer CPUs met more sharing, so over all turns the cost seems to go away.
  const folder = folderWith(
    ...[
      ["zen3", 1],
      ["zen4", 5],
      ["zen5", 9],
    ].map(([name, turns]) =>
      syntheticSitting({ name, cpu: cpus[name], ...masking(0.2, 0.02, turns) }),
    ),
  );
  const rounded = (value) => Number(value.toFixed(2));

  test("give each state and its share of the time", async () => {
    const { effects, studies } = await reportOn(folder);
    const { alone, shared } = effects.find(({ test, kind }) => !test && kind === "control").byCore;
    assert.deepEqual(Object.keys(alone), [
      "overhead",
      "low",
      "high",
      "blocks",
      "share",
      "shareOfTotal",
      "filledIn",
    ]);
    assert.deepEqual([alone.blocks, rounded(alone.share), rounded(shared.share)], [10, 0.86, 0.14]);
    assert.deepEqual(
      studies.map(({ core }) => core.proof),
      ["verified", "verified", "verified"],
    );
    const { stdout } = await spectax(["report", folder]);
    assert.match(stdout, /^index-masking +20\.0% \[.*\] +2\.0% \[/m);
    assert.doesNotMatch(stdout, /undefined/);
  });

  test("sum a run up with the core alone, or else say that it is over all turns", async () => {
    const endOf = async (turns, stop) => {
      const file = syntheticSitting({ name: "a", ...masking(0.2, 0.02, turns) });
      file.sitting.stop = stop;
      // The answer follows the summary.
      return (await renderReport("text", analyse([file]))).split("\n\n").at(-2);
    };
    assert.match(
      await endOf(5),
      /^.*\. These figures are with the core alone[^]*^index-masking +20\.0%/m,
    );
    assert.match(
      await endOf(5, { core: "shared" }),
      /^.*\. These .* core shared[^]*^index-masking +2\.0%/m,
    );
    assert.match(await endOf(0, { core: "shared" }), /^.*\. These figures are over all turns/);
  });

  test("lead with a trend of one state, and say which", async () => {
    const { trends } = await reportOn(folder);
    assert.deepEqual(
      trends.map(({ verdict, byCore }) => [verdict, byCore.alone.verdict, byCore.shared.verdict]),
      [["falling", "persistent", "persistent"]],
    );
    const { stdout } = await spectax(["report", folder, "--format", "html"]);
    assert.match(
      stdout,
      /from 2020 to 2024, the cost persists:<\/strong> in octane on d8 with the core alone, index-masking costs 20\.0%/,
    );
  });

  test("of records without readings have no state, and the reason", async () => {
    const { effects, studies } = await reportOn(folderWith(syntheticSitting({ name: "a" })));
    assert.ok(effects.every(({ byCore }) => byCore === null));
    assert.match(studies[0].core.evidence, /no readings/);
  });
});

describe("a generation's interval", () => {
  const generationsOf = (costsByCpu) => {
    const files = Object.entries(costsByCpu).flatMap(([name, costs]) =>
      costs.map((cost, day) =>
        syntheticSitting({
          name,
          cpu: cpus[name],
          costs: { "index-masking": cost },
          hour: 24 * day,
        }),
      ),
    );
    return findingsOf(analyse(files)).trends[0].generations;
  };

  test("reaches as far as another day's figure falls, 19 times in 20", () => {
    const day = randomNormal.source(seededRandom("days"))(0.2, 0.02);
    const covered = mean(range(3000), () => {
      const all = [2, 1, 3].map((count) => range(count).map(() => ({ machine: "a", log: day() })));
      return Math.abs(day() - centreOf(all[0])) < reachesOf(all)[0];
    });
    assert.ok(Math.abs(covered - 0.95) < 0.012, `${covered}`);
  });

  test("takes the variance between sittings from the others too", () => {
    const [, , lone] = generationsOf({ zen3: [0.2, 0.3], zen4: [0.2, 0.28], zen5: [0.25] });
    assert.ok(lone.coversAnotherDay && lone.low < 0.2 && lone.high > 0.3);
  });

  test("is not as wide as its noisiest sitting, nor narrower than its usual one", () => {
    const files = [0.01, 0.01, 0.01, 0.01, 0.04].map((noise, day) =>
      syntheticSitting({
        name: "a",
        cpu: cpus.zen3,
        costs: { "index-masking": 0.2 },
        noise,
        hour: 24 * day,
      }),
    );
    const other = syntheticSitting({ name: "b", cpu: cpus.zen5, costs: { "index-masking": 0.2 } });
    const [own] = findingsOf(analyse([...files, other])).trends[0].generations;
    const widthOf = ({ low, high }) => high - low;
    const widths = own.sources.map(widthOf);
    assert.ok(
      widthOf(own) < Math.max(...widths) && widthOf(own) > 0.99 * mean(widths),
      `${widthOf(own)} ${widths}`,
    );
  });

  test("spans two sittings, and says that they are too few", () => {
    const [own] = generationsOf({ zen3: [0.216, 0.3], zen4: [0.25] });
    assert.ok(!own.coversAnotherDay && own.low < 0.216 && own.high > 0.3);
    assert.equal(own.sources.length, 2);
  });
});

describe("aiming at a state", () => {
  const historyOf = (options) => [syntheticSitting({ name: "a", ...options })];

  test("precision waits for that state's figure, but not for ever", () => {
    const rule = { precision: 0.01 };
    const never = masking(0.2, 0.1, 0);
    assert.equal(blocksLeft({ ...rule, core: "alone" }, historyOf(never)), 0);
    assert.equal(blocksLeft({ ...rule, core: "shared" }, historyOf(never)), 30);
    assert.equal(blocksLeft({ ...rule, core: "shared" }, historyOf({ ...never, blocks: 40 })), 0);
  });

  test("a limit reads the core alone, or the state that is given", async () => {
    const results = analyse(historyOf(masking(0.2, 0.02, 5)));
    const verdictWith = async (core) =>
      (
        await conclude(
          { folder: scratchFolder(), results, own: results },
          { overheads: { time: 0.1 }, core },
        )
      ).verdict;
    assert.match(await verdictWith(), /10%, with the core alone: above \(index-masking 20\.0%/);
    assert.match(
      await verdictWith("shared"),
      /10%, with the core shared: below \(index-masking 2\.0%/,
    );
  });

  /** The mix of states changes from block to block, and with it the cost over all turns. */
  const withTurnsShared = (turnsIn, blocks, noise) => {
    const files = range(blocks).map((n) =>
      syntheticSitting({
        name: "a",
        ...masking(0.6, 0.1, turnsIn(n)),
        blocks: 1,
        hour: n,
        seed: n,
        noise,
      }),
    );
    return files.map((file, n) => ({
      ...file,
      entries: file.entries.map((each) => ({ ...each, block: n + 1 })),
    }));
  };

  test("precision is of the core alone by default, which takes far fewer blocks", () => {
    const history = withTurnsShared((n) => 1 + (n % 8), 10, 0.004);
    const [result] = analyse(history);
    const { low, high } = findEffect(result, "index-masking");
    assert.ok(high - low > 0.1);
    assert.equal(blocksLeft({ precision: 0.01 }, history), 0);
  });

  test("a run whose core is seldom alone ends once all turns have the precision", () => {
    const historyOf = (blocks) => withTurnsShared((n) => (n % 4 ? 10 : 7), blocks, 0.05);
    const rule = { precision: 0.03 };
    assert.ok(blocksLeft({ ...rule, core: "alone" }, historyOf(48)) > 0);
    assert.equal(blocksLeft(rule, historyOf(48)), 0);
  });
});

test("a limit that eight costs just meet is found exceeded as seldom as by one", () => {
  const normal = randomNormal.source(seededRandom("limit"))(Math.log(1.05), 0.01);
  const effectOf = () => ({ ...estimateOverhead(range(10).map(normal)), blocks: 10, doubts: [] });
  const alarms = mean(
    range(2000),
    () => judgeAgainst(0.05, range(8).map(effectOf)).verdict === "above",
  );
  assert.ok(alarms > 0.012 && alarms < 0.036, `${alarms}`);
});
