// Shows whether lockstep's speed buys bias.

import { deviation, zip } from "d3-array";
import { estimateOverhead } from "../analyse/statistics.js";
import { selectSuite } from "../plan/suites.js";
import type { Test } from "../plan/workload.js";
import { figureOf } from "../report/phrases.js";
import { Failure } from "../support/errors.js";
import { alignColumns, percent } from "../support/text.js";
import {
  type Method,
  type TrialOptions,
  alternate,
  asStudy,
  logRatiosOf,
  octaneOf,
  withRig,
  wrapped,
} from "./trials.js";

/** One more iteration in this many is 5%. */
const period = 20;

/** Then a window holds exactly its share of extra work, wherever it starts. */
function inWholePeriods(test: Test): Test {
  const parts = Object.entries(test.parts).map(([name, work]) => [
    name,
    "window" in work ? { ...work, window: Math.ceil(work.window / period) * period } : work,
  ]);
  return { ...test, parts: Object.fromEntries(parts) as Test["parts"] };
}

export function checkExtraWork(options: Omit<TrialOptions, "mitigation">): Promise<void> {
  // Only the baseline's command is used, so any mitigation that is always available will do.
  return withRig({ ...options, mitigation: "no-shared-memory" }, async (rig) => {
    const baseline = rig.commands.get("baseline") ?? [];
    const commands = new Map([
      ["baseline", baseline],
      ["extra", [...baseline, "-e", `extraPeriod = ${period}`]],
    ]);
    const tests = rig.workload.tests.map(inWholePeriods);
    const workload = { ...wrapped(rig.workload, "extra-work.js"), tests };
    const method = asStudy({ ...rig, commands, workload });
    const { lockstep } = await alternate({ lockstep: method }, options.blocks);

    const byTest = tests.map((test) => ({
      name: test.name,
      ...estimateOverhead(logRatiosOf(lockstep, [test], "extra"), tests.length),
    }));
    const whole = estimateOverhead(logRatiosOf(lockstep, tests, "extra"));
    const rows = byTest.map((row) => [row.name, figureOf(row)]);
    const heading = ["Test", "5% more work reads as"];
    console.log(alignColumns([heading, ...rows, ["Whole suite", figureOf(whole)]]));

    const truth = 1 / period;
    const missed = byTest.filter(
      ({ low, high }) => !((low ?? NaN) <= truth && truth <= (high ?? NaN)),
    );
    if (missed.length > 0)
      throw new Failure(`the interval misses 5% in ${missed.map(({ name }) => name).join(", ")}`);
  });
}

export function compareTurnLengths(options: TrialOptions): Promise<void> {
  return withRig(options, async (rig, mitigated) => {
    const inTurnsOf = (turnMs: number): Method =>
      asStudy({ ...rig, workload: { ...rig.workload, turnMs } });
    const official = await selectSuite(octaneOf(options), "official");
    const methods = {
      "turns of 2 ms": inTurnsOf(2),
      "turns of 10 ms": inTurnsOf(10),
      "turns of 50 ms": inTurnsOf(50),
      "Octane's driver": asStudy({ ...rig, workload: official }),
    };
    const rows = Object.entries(await alternate(methods, options.blocks)).map(([method, trial]) => [
      method,
      ...[mitigated, "control"].map((arm) =>
        figureOf(estimateOverhead(logRatiosOf(trial, official.tests, arm))),
      ),
    ]);
    console.log(alignColumns([["Method", mitigated, "control"], ...rows]));
  });
}

export function compareWarmUps(options: TrialOptions): Promise<void> {
  return withRig(options, async (rig, mitigated) => {
    if (!rig.cpus) throw new Failure("no CPU that this process may use can be the spare one");
    const methods = { alone: asStudy({ ...rig, cpus: undefined }), spare: asStudy(rig) };
    const { alone, spare } = await alternate(methods, options.blocks);
    const rows = [mitigated, "control"].flatMap((arm) => {
      const one = logRatiosOf(alone, rig.workload.tests, arm);
      const two = logRatiosOf(spare, rig.workload.tests, arm);
      const change = zip(one, two).map(([before = NaN, after = NaN]) => after - before);
      return Object.entries({ "pinned CPU alone": one, "with the spare": two, change }).map(
        ([name, ratios]) => [
          arm,
          name,
          figureOf(estimateOverhead(ratios)),
          percent(deviation(ratios) ?? NaN),
        ],
      );
    });
    console.log(alignColumns([["Arm", "Warm-up", "Overhead", "SD"], ...rows]));
    console.log(
      `\nWith the spare, a block took ${percent(spare.seconds / alone.seconds)} of the time.`,
    );
  });
}
