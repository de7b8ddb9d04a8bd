// Sorts the results' figures into trends: one for each comparison, edition and line of CPUs.

import { groups, min, sort } from "d3-array";
import { facts } from "../study/facts.js";
import { type Comparison, type Plan, testsOf } from "../study/plan.js";
import { type CoreState, coreStates } from "../system/core-states.js";
import { hashOf } from "../system/hash.js";
import type { BootComparison } from "./boots.js";
import { type Bridge, bridgesFor } from "./bridges.js";
import { slotOf } from "./costs.js";
import {
  type Edition,
  type Switches,
  editionOf,
  isTodays,
  keyOfComparison,
  switchesOf,
} from "./edition.js";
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
import type { Result } from "./results.js";
import { workloadOf } from "./workload.js";

type OfEffect = Pick<Effect, "engine" | "suite" | "scoring" | "test" | "partial"> &
  Pick<Effect, "kind" | "mitigation" | "with" | "without" | "held" | "proof">;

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
  traits: Plan["traits"];
  /** A total that no machine's study ends with. */
  isRunningTotal: boolean;
  edition: Edition & { arms: Switches[] };
  /** This spectax builds that edition's d8, or one that a bridge joins to it. */
  isTodays: boolean;
  /** Those that it leans on. */
  bridges: Bridge[];
  /** When that edition was first measured. */
  since: string;
  /** The hashes of the engine's binaries, which may differ within an edition. */
  builds: string[];
  /** Those that its figures are from. */
  studies: string[];
  generations: GenerationCost[];
}

interface Placed extends Point, Pick<Trend, "topic" | "series" | "bridges"> {
  /** The same for the points of one trend. */
  key: string;
  edition: Edition;
}

/** Without a `test`, it is of the whole workload. */
export function topicOf(plan: Plan, test: string | null = null): string {
  const { flags, launcher, recipe, hash } = switchesOf(plan, "baseline");
  const baseline = [flags, launcher, (recipe ?? hash) !== undefined];
  const tests = test ?? facts.testNames(plan);
  const work = [plan.suite, plan.scoring, tests, facts.tenants(plan)];
  return hashOf([plan.engine.name, work, baseline, facts.held(plan)]);
}

export const isPoint = ({ kind, metric, overhead, doubts }: Effect): boolean =>
  ["step", "total", "boot"].includes(kind) &&
  metric === "time" &&
  overhead !== null &&
  doubts.length === 0;

/** Two boots are compared in their baselines. */
const armsOf = (plan: Plan, effect: Effect): Pick<Comparison, "withArm" | "withoutArm"> =>
  effect.kind === "boot"
    ? { withArm: "baseline", withoutArm: "baseline" }
    : comparisonOf(plan, effect);

function pointsOf(result: Result, effects: Effect[], machine: Machine): Placed[] {
  const { plan } = result;
  const nameOf = (each: Effect): string =>
    [each.kind, each.mitigation, each.with, "", each.without].join();
  // Hashes are dear, so each is made once for its comparison, or for its test.
  const keys = new Map<string, { key: string; withoutArm: string }>();
  return groups(effects.filter(isPoint), ({ test }) => test).flatMap(([test, own]) => {
    if (test !== null && plan.traits.isUsersOwn) return [];
    const seriesOf = (edition: Edition): string =>
      `${hashOf([{ ...edition, name: undefined }, test])} ${lineNameOf(machine)}`;
    const ownEdition = editionOf(plan, testsOf(plan, test));
    const [ownSeries, topic] = [seriesOf(ownEdition), topicOf(plan, test)];
    return own.map((effect) => {
      const { key: ofArms, withoutArm } = slotOf(keys, nameOf(effect), () => {
        const arms = armsOf(plan, effect);
        return { key: keyOfComparison(plan, { ...effect, ...arms }), withoutArm: arms.withoutArm };
      });
      const measured = test === null ? bridgesFor(result.bridges, ofArms) : [];
      const crossed = measured.filter(({ newer }) => newer === ownEdition.name);
      const edition = crossed[0]?.edition ?? ownEdition;
      const toToday = measured.filter(
        (each) => each.edition.name === edition.name && isTodays(each.recipe),
      );
      const bridges = [...crossed, ...toToday];
      const series = edition === ownEdition ? ownSeries : seriesOf(edition);
      const key = `${series} ${ofArms} ${effect.kind === "boot" ? nameOf(effect) : ""}`;
      return { effect, result, machine, withoutArm, topic, series, edition, bridges, key };
    });
  });
}

function trendOf(all: Placed[], state: CoreState | null): Trend {
  const points = pointsThatCount(all);
  const { effect, result, machine, topic, series, edition } = all[0] as Placed;
  const { engine, suite, scoring, test, kind, mitigation, without, partial } = effect;
  const { withArm, withoutArm } = armsOf(result.plan, effect);
  const arms = [withArm, withoutArm].map((arm) => switchesOf(result.plan, arm));
  const plans = points.map((point) => point.result.plan);
  const generations = generationsOf(points, state);
  const bridges = [...new Set(points.flatMap((point) => point.bridges))];
  return {
    topic,
    subject: `${topic} ${lineNameOf(machine)}`,
    series: state ? `${series} ${state}` : series,
    state,
    byCore: null,
    maker: machine.maker,
    line: machine.line,
    workload: test === null ? workloadOf(result.plan) : `${suite}:${test}`,
    traits: result.plan.traits,
    test,
    studies: [...new Set(plans.map(({ study }) => study))],
    engine,
    suite,
    scoring,
    partial,
    kind,
    mitigation,
    with: effect.with,
    without,
    held: effect.held,
    isRunningTotal: all.every((point) => point.result.runningTotals.includes(point.effect)),
    proof: points.every((point) => point.effect.proof === "verified") ? "verified" : "unverified",
    edition: { ...edition, arms },
    isTodays: [edition.engine, ...bridges].some(({ recipe }) => isTodays(recipe)),
    bridges,
    since: min(all, (point) => point.result.started) ?? "",
    builds: [...new Set(plans.map((plan) => plan.engine.hash))],
    generations,
    ...verdictOn(generations),
  };
}

/** Each trend of all turns is followed by those of its states. */
export function trendsOf(
  sittings: Result[],
  boots: BootComparison[],
  machines: Map<string, Machine>,
): Trend[] {
  const place = (result: Result, effects: Effect[]): Placed[] =>
    pointsOf(result, effects, machines.get(result.host.id) as Machine);
  const all = [
    ...sittings.flatMap((result) => place(result, [...result.effects, ...result.runningTotals])),
    ...boots.flatMap(({ reference, effects }) => place(reference, effects)),
  ];
  return groups(all, ({ key }) => key).flatMap(([, points]) => {
    const whole = trendOf(points, null);
    const [alone = null, shared = null] = coreStates.map((state) => {
      const own = points.filter(({ effect }) => effect.byCore?.[state]);
      return own.length > 0 ? { ...trendOf(own, state), since: whole.since } : null;
    });
    if (points.some(({ effect }) => effect.byCore)) whole.byCore = { alone, shared };
    return [whole, alone, shared].filter((trend) => trend !== null);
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
