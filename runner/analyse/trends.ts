// Sorts the results' figures into trends: one for each comparison, edition and line of CPUs.

import { groups, min, sort } from "d3-array";
import { type CoreState, coreStates } from "../system/core-states.js";
import { hashOf } from "../system/hash.js";
import { type BootComparison, logTimeOf } from "./boots.js";
import { inState } from "./by-core.js";
import { scoresOf } from "./costs.js";
import { type Edition, type Switches, editionOf, nameOfEdition, switchesOf } from "./edition.js";
import { type Effect, comparisonOf } from "./effects.js";
import {
  type GenerationCost,
  type Point,
  type Verdict,
  generationsOf,
  pointsThatCount,
  verdictOn,
} from "./generations.js";
import type { Machine } from "./machines.js";
import { lineNameOf } from "./microarchitecture.js";
import { type Result, sittingsOf } from "./results.js";
import { isUsersOwn, workloadOf } from "./workload.js";

type OfEffect = Pick<
  Effect,
  | "engine"
  | "suite"
  | "scoring"
  | "test"
  | "kind"
  | "mitigation"
  | "with"
  | "without"
  | "proof"
  | "partial"
>;

export interface Trend extends OfEffect, Verdict, Pick<Machine, "maker" | "line"> {
  /** The same for the trends of one engine, baseline, and workload or test, in all editions. */
  topic: string;
  /** The same for those of one topic and line. */
  subject: string;
  /** The same for those of one subject, edition and state. */
  series: string;
  /** The state of the core that its figures are in. Null for those of all turns. */
  state: CoreState | null;
  /** For a trend of all turns, those of each state. Null where no sitting knows the state. */
  byCore: Record<CoreState, Trend | null> | null;
  workload: string;
  /** A total that no machine's study ends with. */
  isRunningTotal: boolean;
  edition: Edition & { name: string; arms: Switches[] };
  /** When that edition was first measured. */
  since: string;
  /** The hashes of the engine's binaries, which may differ within an edition. */
  builds: string[];
  /** Those that its figures are from. */
  studies: string[];
  generations: GenerationCost[];
}

interface Placed extends Point, Pick<Trend, "topic" | "subject" | "series" | "edition"> {
  /** The same for the points of one trend. */
  key: string;
  isRunningTotal: boolean;
}

function pointsOf(result: Result, effects: readonly Effect[], machine: Machine): Placed[] {
  const { plan } = result;
  const measured = effects.filter(
    ({ kind, metric, overhead }) =>
      ["step", "total", "boot"].includes(kind) && metric === "time" && overhead !== null,
  );
  return groups(measured, ({ test }) => test).flatMap(([test, own]) => {
    if (test !== null && isUsersOwn(plan)) return [];
    const tests = plan.tests.filter(
      ({ figures: scores }) => test === null || scores.includes(test),
    );
    const edition = editionOf(plan, tests);
    const name = nameOfEdition(edition);
    const work =
      test ?? tests.map((each) => (isUsersOwn(plan) ? [each.name, each.hash] : each.name));
    const { flags, launcher, recipe, hash } = edition.baseline;
    const baseline = [flags, launcher, (recipe ?? hash) !== undefined];
    const topic = hashOf([plan.engine.name, plan.suite, plan.scoring, work, baseline]);
    const subject = `${topic} ${lineNameOf(machine)}`;
    const series = `${hashOf([edition, test])} ${lineNameOf(machine)}`;
    const logTime = logTimeOf(result, scoresIn({ result, effect: { test } }));
    return own.map((effect) => {
      const { kind, mitigation, with: on, without } = effect;
      const { withArm, withoutArm } =
        kind === "boot"
          ? { withArm: "baseline", withoutArm: "baseline" }
          : comparisonOf(plan, effect);
      const arms = [withArm, withoutArm].map((arm) => switchesOf(plan, arm));
      const key = JSON.stringify([
        series,
        kind,
        mitigation,
        arms,
        kind === "boot" && [on, without],
      ]);
      return {
        effect,
        result,
        machine,
        logTime,
        topic,
        subject,
        series,
        edition: { name, ...edition, arms },
        key,
        isRunningTotal: result.runningTotals.includes(effect),
      };
    });
  });
}

function trendOf(all: Placed[], state: CoreState | null): Trend {
  const points = pointsThatCount(all);
  const { effect, result, machine, topic, subject, series, edition } = all[0] as Placed;
  const { engine, suite, scoring, test, kind, mitigation, without, partial } = effect;
  const distinct = (of: (result: Result) => string): string[] => [
    ...new Set(points.map((point) => of(point.result))),
  ];
  const generations = generationsOf(points);
  return {
    topic,
    subject,
    series: state ? `${series} ${state}` : series,
    state,
    byCore: null,
    maker: machine.maker,
    line: machine.line,
    workload: test === null ? workloadOf(result.plan) : `${suite}:${test}`,
    test,
    studies: distinct(({ plan }) => plan.study),
    engine,
    suite,
    scoring,
    partial,
    kind,
    mitigation,
    with: effect.with,
    without,
    isRunningTotal: all.every((point) => point.isRunningTotal),
    proof: points.every((point) => point.effect.proof === "verified") ? "verified" : "unverified",
    edition,
    since: min(all, (point) => point.result.started) ?? "",
    builds: distinct(({ plan }) => plan.engine.hash),
    generations,
    ...verdictOn(generations),
  };
}

function withStates(points: Placed[]): Trend {
  const whole = trendOf(points, null);
  const [alone = null, shared = null] = coreStates.map((state) => {
    const own = points
      .filter(({ effect }) => effect.byCore?.[state])
      .map((point) => ({
        ...point,
        effect: inState(point.effect, state),
        logTime: logTimeOf(point.result, scoresIn(point), state),
      }));
    return own.length > 0 ? { ...trendOf(own, state), since: whole.since } : null;
  });
  return {
    ...whole,
    byCore: points.some(({ effect }) => effect.byCore) ? { alone, shared } : null,
  };
}

const scoresIn = ({
  result,
  effect: { test },
}: Pick<Point, "result"> & { effect: Pick<Effect, "test"> }): string[] =>
  test === null ? scoresOf(result.plan) : [test];

/** Each trend of all turns is followed by those of its states. */
export function trendsOf(
  results: Result[],
  boots: BootComparison[],
  machines: Map<string, Machine>,
): Trend[] {
  const sources = [
    ...results
      .flatMap(sittingsOf)
      .map((result) => [result, [...result.effects, ...result.runningTotals]] as const),
    ...boots.map(({ reference, effects }) => [reference, effects] as const),
  ];
  const points = sources.flatMap(([result, effects]) =>
    pointsOf(result, effects, machines.get(result.host.id) as Machine),
  );
  return groups(points, ({ key }) => key).flatMap(([, own]) => {
    const whole = withStates(own);
    return [whole, ...coreStates.flatMap((state) => whole.byCore?.[state] ?? [])];
  });
}

/** The trends of each series: its steps, then its totals from the least, then its boots. */
export const bySeries = (trends: Trend[]): [Trend, ...Trend[]][] =>
  groups(trends, ({ series }) => series).map(
    ([, own]) =>
      sort(
        own,
        ({ kind }) => ["step", "total", "boot"].indexOf(kind),
        (trend) => (trend.kind === "total" ? trend.with.length : 0),
      ) as [Trend, ...Trend[]],
  );
