// The benchmark of the time to an answer.

import { deviation } from "d3-array";
import { type Effort, secondsToReach, timesLonger } from "../analyse/effort.js";
import { estimateOverhead } from "../analyse/statistics.js";
import { selectSuite } from "../plan/suites.js";
import { figureOf } from "../report/phrases.js";
import { alignColumns, percent } from "../support/text.js";
import { withHyperfine } from "./hyperfine.js";
import {
  type Trial,
  type TrialOptions,
  alternate,
  asStudy,
  logRatiosOf,
  octaneOf,
  withRig,
} from "./trials.js";

const rounded = (value: number): string => String(Number(value.toPrecision(2)));

function cellsOf(effort: Effort, own?: Effort): string[] {
  const longer = own && timesLonger(effort, own);
  return [
    figureOf(estimateOverhead(effort.logRatios)),
    percent(deviation(effort.logRatios) ?? NaN),
    rounded(effort.secondsPerBlock),
    rounded(secondsToReach(0.01, effort)),
    longer ? `${rounded(longer.ratio)} [${rounded(longer.low)}, ${rounded(longer.high)}]` : "",
  ];
}

export function benchmarkSpeed(options: TrialOptions): Promise<void> {
  return withRig(options, async (rig, mitigated) => {
    const methods = {
      // The other methods have no spare CPU.
      lockstep: asStudy({ ...rig, cpus: undefined }),
      "whole suite": asStudy({
        ...rig,
        workload: await selectSuite(octaneOf(options), "official"),
      }),
      hyperfine: await withHyperfine(rig),
    };
    const trials = await alternate(methods, options.blocks);
    const effortOf = (trial: Trial, arm: string): Effort => ({
      logRatios: logRatiosOf(trial, rig.workload.tests, arm),
      secondsPerBlock: (2 * trial.seconds) / rig.commands.size / options.blocks,
    });
    const { lockstep } = trials;
    const rows = ["control", mitigated].flatMap((arm) =>
      Object.entries(trials).map(([method, trial]) => [
        arm,
        method,
        ...cellsOf(effortOf(trial, arm), trial === lockstep ? undefined : effortOf(lockstep, arm)),
      ]),
    );
    const heading = ["Overhead", "SD", "Block (s)", "To ±1% (s)", "Times lockstep's"];
    console.log(alignColumns([["Arm", "Method", ...heading], ...rows]));
    console.log(
      `\nIn lockstep, engines ran for ${percent(lockstep.childSeconds / lockstep.seconds)} of the ` +
        `wall time. The runner's peak memory was ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB.`,
    );
  });
}
