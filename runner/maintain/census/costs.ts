// The census's passages on what each mitigation costs, and which code pays.

import { greatest, groups, sort } from "d3-array";
import { inState } from "../../analyse/by-core.js";
import type { Effect } from "../../analyse/effects.js";
import type { Result } from "../../analyse/results.js";
import { workloadOf } from "../../analyse/workload.js";
import { figureOf, nameOf, summaryOf, withCore } from "../../report/phrases.js";
import { engineTables } from "../../report/several-machines.js";
import type { View } from "../../report/view.js";
import { listOf } from "../../system/text.js";
import {
  type Passage,
  areEnginesThree,
  cpuOf,
  currentLadders,
  figureIn,
  inOrder,
  latestOf,
  resultsOf,
  commandOf,
} from "./sources.js";

const stepsOf = (result: Result): Effect[] =>
  summaryOf(result).filter(({ kind, overhead }) => kind === "step" && overhead !== null);

export function mitigations(view: View): Passage {
  const rows = ["light", "sandbox", "heavy"].flatMap((study) => {
    const result = latestOf(view, study, "octane");
    const source = [
      `${workloadOf(result.plan)} on ${cpuOf(view, result)}, ${withCore(result.state)}`,
      figureIn(result, "control"),
    ];
    return sort(stepsOf(result), ({ overhead }) => overhead).map((step, n) => [
      nameOf(step),
      figureOf(step),
      ...source.map((cell) => (n === 0 ? cell : "the same")),
    ]);
  });
  return [[["Each by itself", "Overhead", "Measured in", "Control"], ...rows]];
}

/** Their means are alike, and their tests are not. */
export function heavy(view: View): Passage {
  const result = latestOf(view, "heavy");
  const names = stepsOf(result).map(({ mitigation }) => mitigation);
  const timesAsLong = (test: string, name: string): string => {
    const effect = result.effects.find((each) => each.test === test && each.mitigation === name);
    const { overhead = null } = effect ? inState(effect, result.state) : {};
    return overhead === null ? "n/a" : (1 + overhead).toFixed(1);
  };
  const rows = result.plan.tests.map(({ name: test }) => [
    test,
    ...names.map((name) => timesAsLong(test, name)),
  ]);
  return [[["Times as long as the baseline", ...names], ...rows]];
}

export function dependency(view: View): Passage {
  const result = latestOf(view, "dependency");
  const real = stepsOf(result).filter(({ mitigation }) => !mitigation.endsWith("-detached"));
  const rows = groups(real, ({ mitigation }) => mitigation).map(([name, own]) => {
    const alone = own.find(({ without }) => without.length > 0);
    const [inAll, detached] = [figureIn(result, name), figureIn(result, `${name}-detached`)];
    return [name, inAll, detached, alone ? figureOf(alone) : "n/a"];
  });
  const heading = ["Mitigation", "In all", "Its instructions", "The dependency alone"];
  const caption = `On ${cpuOf(view, result)}, ${withCore(result.state)}, and with a control of ${figureIn(result, "control")}:`;
  return [caption, [heading, ...rows]];
}

const defences = ["Masking and confinement", "Masking and poisoning"];

/** Each study of it has both defences in one lockstep run. */
export function confinement(view: View): Passage {
  const rows = inOrder(view, resultsOf(view, "confinement")).map((result) => {
    const [confined, poisoned] = stepsOf(result) as [Effect, Effect];
    return [
      `${workloadOf(result.plan)} on ${cpuOf(view, result)}, ${withCore(result.state)}`,
      figureOf(confined),
      figureOf(poisoned),
      ((confined.overhead ?? NaN) / (poisoned.overhead ?? NaN)).toFixed(2),
      figureIn(result, "control"),
    ];
  });
  return [[["Suite", ...defences, "First / second", "Control"], ...rows]];
}

export function confinementByTest(view: View): Passage {
  const octane = latestOf(view, "confinement", "octane");
  const tests = octane.plan.tests.map(({ name: test }) => [
    test,
    ...stepsOf(octane).map(({ mitigation }) => figureIn(octane, mitigation, { test })),
  ]);
  return [[["Octane's test", ...defences], ...tests]];
}

/** Masking with poisoning, and the fullest set of an engine's own. */
export function engines(view: View): Passage {
  const { plan, host } = latestOf(view, "other-engines");
  const addedTimes = view.addedTimes
    .filter(([first]) => first?.host === host.id && first.tests.length === plan.tests.length)
    .map((rows) =>
      groups(
        rows.filter((row) => !row.with.includes("ssbd")),
        ({ engine }) => engine,
      ).flatMap(([, own]) => own.filter((row) => row.with.length === 2 || row === own.at(-1))),
    );
  return engineTables({ ...view, addedTimes }).flat();
}

/** By the low end of the interval, since the highest estimate is often only the noisiest. */
function dearestTests({ effects, state }: Result, step: Effect): string {
  const own = effects
    .filter(({ test, mitigation }) => test !== null && mitigation === step.mitigation)
    .map((effect) => inState(effect, state))
    .filter(({ low }) => (low ?? 0) > 0);
  const dearest = sort(own, ({ low }) => -(low ?? 0)).slice(0, 2);
  return dearest.map((each) => `${each.test} ${figureOf(each)}`).join(", ") || "none stands out";
}

export function tests(view: View): Passage {
  const octane = greatest(currentLadders(view), ({ blocks }) => blocks) as Result;
  const jetstream = latestOf(view, "jetstream3");
  const rows = stepsOf(octane).map((step) => [
    nameOf(step),
    dearestTests(octane, step),
    figureIn(jetstream, step.mitigation),
  ]);
  const heading = [
    "Step",
    `Octane's dearest tests, on ${cpuOf(view, octane)} ${withCore(octane.state)}`,
    `JetStream 3, on ${cpuOf(view, jetstream)} ${withCore(jetstream.state)}`,
  ];
  const three = jetstream.runningTotals.find(
    (each) => each.test === null && areEnginesThree(each.with),
  );
  const others = [
    ["The first three together", "", three ? figureOf(inState(three, jetstream.state)) : "n/a"],
    ...["total", "control"].map((name) => [name, "", figureIn(jetstream, name)]),
  ];
  const hardened = jetstream.plan.arms.find(({ on }) => areEnginesThree(on));
  const [code, resident] = ["code", "resident"].map((size) => {
    const footprint = jetstream.footprints.find(
      ({ test, arm, metric }) => test === null && arm === hardened?.name && metric === size,
    );
    return footprint ? figureOf(footprint) : "n/a";
  });
  const sizes = `In JetStream 3, the first three add ${code} to the generated code, and ${resident} to the peak resident memory.`;
  return [[heading, ...rows, ...others], sizes];
}

export function kernels(view: View): Passage {
  const parts = resultsOf(view, "kernels");
  const names = parts[0].plan.tests.map(({ name }) => name);
  const rows = parts.flatMap(({ plan, levels }) => {
    const nanoseconds = (arm: string, kernel: string): string => {
      const level = levels.find((each) => each.arm === arm && each.test === kernel);
      return level?.value ? level.value.toFixed(level.value < 10 ? 1 : 0) : "n/a";
    };
    return plan.arms.map(({ name }) => [name, ...names.map((each) => nanoseconds(name, each))]);
  });
  const sources = new Set(parts.map((each) => `\`${commandOf(each)}\` on ${cpuOf(view, each)}`));
  return [`By ${listOf([...sources])}, over all turns:`, [["Arm", ...names], ...rows]];
}
