import { breakEvenIn } from "../analyse/break-even.js";
import { choicesIn } from "../analyse/choices.js";
import { ofLeadingEditions } from "../analyse/headline.js";
import type { Level } from "../analyse/levels.js";
import { publishedLines, publishedSource, readPublished } from "../analyse/published.js";
import type { Result } from "../analyse/results.js";
import { confidence } from "../analyse/statistics.js";
import type { Trend } from "../analyse/trends.js";
import { kernelOf } from "../records/kernel.js";
import { usualUnit } from "../study/plan.js";
import { bridgesIn } from "./bridges.js";
import { shareOf } from "./core.js";
import type {
  Report,
  ReportedLevel,
  ReportedStudy,
  ReportedTrend,
  TrendInState,
} from "./json-types.js";
import { describeNotes } from "./notes.js";
import { labelOf } from "./phrases.js";
import { warningsOfReport } from "./several-machines.js";
import type { View } from "./view.js";
import { describeWarning } from "./warnings.js";

function placeOf({ planHash, plan, host }: Result): Omit<ReportedLevel, keyof Level> {
  return { host: host.id, plan: planHash, kernel: kernelOf(host), suite: plan.suite };
}

const levelsIn = (results: Result[]): ReportedLevel[] =>
  results.flatMap((result) => result.levels.map((level) => ({ ...placeOf(result), ...level })));

const generationsOf = ({ generations }: Trend): TrendInState["generations"] =>
  generations.map((each) => ({ ...each, rank: undefined }));

function inOneState(trend?: Trend | null): TrendInState | null {
  if (!trend) return null;
  const { ratio, verdict, years, reason } = trend;
  return { generations: generationsOf(trend), ratio, verdict, years, reason };
}

const statesOf = ({ byCore }: Trend): ReportedTrend["byCore"] =>
  byCore && { alone: inOneState(byCore.alone), shared: inOneState(byCore.shared) };

/** Each kind has a list of its own, so that a program which counts one finds no others in it. */
function trendsIn(all: Trend[]): Pick<Report, "trends" | "runningTotalTrends" | "testTrends"> {
  const leading = new Set(ofLeadingEditions(all));
  const listOf = (isIn: (trend: Trend) => boolean): ReportedTrend[] =>
    all
      .filter((trend) => trend.state === null && isIn(trend))
      .map((trend) => ({
        ...trend,
        isLeading: leading.has(trend),
        topic: undefined,
        subject: undefined,
        traits: undefined,
        state: undefined,
        bridges: [...new Set(trend.bridges.map(({ newer }) => newer))],
        generations: generationsOf(trend),
        byCore: statesOf(trend),
      }));
  return {
    trends: listOf(({ test, isRunningTotal }) => test === null && !isRunningTotal),
    runningTotalTrends: listOf(({ test, isRunningTotal }) => test === null && isRunningTotal),
    testTrends: listOf(({ test }) => test !== null),
  };
}

function studyOf(result: Result): ReportedStudy {
  const { plan, host, core } = result;
  return {
    plan: result.planHash,
    host: host.id,
    kernel: kernelOf(host),
    study: plan.study,
    edition: result.edition,
    arguments: result.arguments ?? null,
    versions: result.versions,
    held: plan.held ?? [],
    engine: plan.engine,
    seed: plan.seed,
    proofs: result.proofs,
    core: {
      proof: core.proof,
      evidence: core.evidence,
      sharedShare: shareOf(result, "shared"),
      leadingState: result.state,
      ghz: core.ghz,
    },
    failures: result.failures,
    stalls: result.stalls,
    sensitivity: result.sensitivity,
    warnings: result.warnings.map(describeWarning),
    notes: describeNotes(plan),
    missing: plan.missing ?? [],
    siteCosts: result.siteCosts,
    traffic: result.traffic,
    choices: choicesIn(result),
    tenants: plan.settings.tenants ?? null,
    breakEven: breakEvenIn(result),
    tails: result.tails,
    published: result.published,
  };
}

const published = (): Report["published"] => ({
  source: publishedSource,
  cpus: readPublished(),
  lines: publishedLines().map(({ cpus, ...line }) => ({
    ...line,
    cpus: cpus.map(({ microarchitecture }) => microarchitecture),
  })),
});

/** Its figures are overheads, whatever the unit. */
export function render(view: View): string {
  const results = view.series.flat();
  const hasUnit = ({ plan }: Result): boolean => plan.metrics[0]?.unit !== usualUnit;
  const report: Report = {
    version: 1,
    spectax: view.spectax ?? null,
    confidence,
    hosts: [...view.machines.values()].map((machine) => {
      const label = labelOf({ ...machine, shownAs: machine.title });
      return { ...machine, label, rank: undefined, given: undefined };
    }),
    effects: [
      ...results.flatMap(({ planHash, host, effects }) => {
        const kernel = kernelOf(host);
        return effects.map((effect) => ({ ...effect, plan: planHash, kernel }));
      }),
      ...view.boots.flatMap(({ effects }) =>
        effects.map((effect) => ({ ...effect, plan: null, kernel: null })),
      ),
    ],
    levels: levelsIn(results.filter(hasUnit)),
    times: levelsIn(results.filter((result) => !hasUnit(result))),
    memory: results.flatMap((result) =>
      result.footprints.map((footprint) => ({ ...placeOf(result), ...footprint })),
    ),
    studies: results.map(studyOf),
    ...trendsIn(view.trends),
    bridges: bridgesIn(view),
    addedTimes: view.addedTimes.flat(),
    networkCosts: view.networkCosts.flat(),
    missingHosts: view.missing,
    warnings: warningsOfReport(view),
    ...(view.showsPublished && { published: published() }),
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}
