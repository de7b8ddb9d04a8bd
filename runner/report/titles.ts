// Says what was measured and where, at just the length that tells it from the rest of a report.

import { greatest, groups } from "d3-array";
import type { Series } from "../analyse/findings.js";
import { lineNameOf } from "../analyse/microarchitecture.js";
import type { Result } from "../analyse/results.js";
import type { Trend } from "../analyse/trends.js";
import { workloadOf } from "../analyse/workload.js";
import { kernelOf, shortKernelOf } from "../records/kernel.js";
import type { Plan } from "../study/plan.js";
import { countOf, listOf } from "../system/text.js";
import { type View, machineOf } from "./view.js";

/** Those of an item's traits, in order, that each rule out some of the others. */
function telling(own: string[], all: string[][]): string[] {
  let alike = all;
  return own.filter((trait, n) => {
    const { length } = alike;
    alike = alike.filter((other) => other[n] === trait);
    return alike.length < length;
  });
}

export const withQualifiers = (text: string, qualifiers: string[]): string =>
  qualifiers.length > 0 ? `${text} (${qualifiers.join(", ")})` : text;

const describe = (workload: string, engine: string, { isProgram }: Plan["traits"]): string =>
  isProgram ? workload : `${workload} on ${engine}`;

export const withHeld = (text: string, { held = [] }: Pick<Plan, "held">): string =>
  held.length > 0 ? `${text}, with ${listOf(held)} held on` : text;

export const plainSubjectOf = (plan: Plan, version = ""): string =>
  withHeld(describe(workloadOf(plan), plan.engine.name, plan.traits) + version, plan);

function traitsOf([{ plan, planHash }]: Series): string[] {
  const [first, ...others] = plan.comparisons.filter(({ kind }) => kind === "step");
  const steps = `${first?.mitigation ?? "none"}${others.length > 0 ? " etc." : ""}`;
  return [plan.study, plan.scoring, steps, `plan ${planHash.slice(0, 6)}`];
}

/** What tells a result's question from the others on the same subject. */
export function qualifiersOf(view: View, result: Result): string[] {
  const subject = plainSubjectOf(result.plan);
  const own = view.series.find((series) => series.includes(result)) as Series;
  const alike = view.series.filter(([{ plan }]) => plainSubjectOf(plan) === subject);
  return telling(traitsOf(own), [own, ...alike].map(traitsOf));
}

export const subjectOf = (view: View, result: Result): string =>
  withQualifiers(plainSubjectOf(result.plan), qualifiersOf(view, result));

/** What tells a trend's series from the maker's others on the same subject. */
export function qualifiersOfTrend({ trends }: View, trend: Trend): string[] {
  const alike = trends.filter(
    (other) =>
      other.workload === trend.workload &&
      other.engine === trend.engine &&
      other.held.join() === trend.held.join() &&
      lineNameOf(other) === lineNameOf(trend),
  );
  const traitsOf = (each: Trend): string[] => [each.scoring, `edition ${each.edition.name}`];
  return telling(traitsOf(trend), alike.map(traitsOf));
}

export function plainSubjectOfTrend(trend: Trend): string {
  const { workload, engine, traits, state, byCore } = trend;
  const which = state ? ` with the core ${state}` : byCore ? " over all turns" : "";
  return withHeld(describe(workload, engine, traits) + which, trend);
}

export const subjectOfTrend = (view: View, trend: Trend): string =>
  withQualifiers(plainSubjectOfTrend(trend), qualifiersOfTrend(view, trend));

export function kernelsOf({ series }: View, machineId: string): string[] {
  const hosts = series.flat().map(({ host }) => host);
  return [...new Set(hosts.filter(({ id }) => id === machineId).map(shortKernelOf))];
}

/** Tells a result from the others of one study, in a table's narrow column. */
export function partNameOf(view: Pick<View, "series">, result: Result): string {
  const traitsOfPart = (series: Series): string[] => {
    const [{ plan }] = series;
    const { network, tenants } = plan.settings;
    const size = tenants ? countOf(tenants.count, "tenant") : (network?.name ?? "loopback");
    const tests = plan.tests[0]?.name ?? "";
    return [plan.engine.name, plan.suite, size, tests, `no. ${view.series.indexOf(series) + 1}`];
  };
  const own = view.series.find((series) => series.includes(result)) as Series;
  return telling(traitsOfPart(own), view.series.map(traitsOfPart)).join(", ");
}

export function titleOf(view: View, result: Result): string {
  const { plan, host, blocks } = result;
  const version = plan.traits.isProgram ? "" : ` ${plan.engine.version}`;
  return [
    withQualifiers(plainSubjectOf(plan, version), qualifiersOf(view, result)),
    plan.scoring,
    countOf(blocks, "block"),
    ...(kernelsOf(view, host.id).length > 1 ? [`kernel ${shortKernelOf(host)}`] : []),
  ].join(", ");
}

/** Tells a result from the others of its series. */
export function placeOf(view: View, result: Result, series: Series): string {
  const { host, plan, planHash, edition } = result;
  const twins = series.filter(
    (other) => other !== result && other.host.id === host.id && other.edition === edition,
  );
  const ofVersion = series.filter((other) => other.plan.engine.version === plan.engine.version);
  const editions = groups(ofVersion, (other) => other.edition);
  const [usualEdition] = greatest(editions, ([, own]) => own.length) ?? [];
  const isShared = (word: string): boolean =>
    twins.every((twin) => kernelOf(twin.host).split(" ").includes(word));
  const hasTwinPlan = twins.some((twin) => kernelOf(twin.host) === kernelOf(host));
  return [
    machineOf(view, result).shownAs,
    ...kernelOf(host)
      .split(" ")
      .filter((word) => !isShared(word)),
    ...(hasTwinPlan ? [`plan ${planHash.slice(0, 6)}`] : []),
    ...(edition === usualEdition ? [] : [`edition ${edition}`]),
    ...(ofVersion.length < series.length ? [plan.engine.version] : []),
  ].join(", ");
}
