// Whether a cost goes away on newer CPUs.

import { extent, groups, max, mean, min, sort } from "d3-array";
import { type BootComparison, hardeningOf, logTimeOf } from "./boots.js";
import { keyOfArms, workloadOf } from "./comparable.js";
import type { Effect } from "./effects.js";
import { type Machine, cpuNameOf } from "./machines.js";
import type { Result } from "./results.js";
import { type Bounded, type Estimate, type Share, estimateRatio } from "./statistics.js";

const fewestGenerations = 3;

/** The machines of one generation. Their interval spans all of theirs, so more never narrow it. */
export interface GenerationCost extends Estimate {
  microarchitecture: string;
  year: number | null;
  hosts: string[];
  /** The least and the greatest of their overheads, where there are several. */
  spread: [number, number] | null;
  /** The baseline's time, as a multiple of the oldest generation's. */
  baselineTime: number | null;
}

export interface Trend extends Pick<
  Effect,
  "engine" | "suite" | "scoring" | "kind" | "mitigation" | "with" | "without" | "proof" | "partial"
> {
  /** The same for the trends of one engine, workload and maker. */
  series: string;
  maker: string;
  workload: string;
  /** Those that its figures are from. */
  studies: string[];
  generations: GenerationCost[];
  /** Newest overhead / oldest overhead. */
  ratio: Share | null;
  verdict: "falling" | "persistent" | "rising" | "undecided";
  /** Why there is no ratio. */
  reason: string | null;
}

interface Point {
  effect: Effect;
  result: Result;
  machine: Machine;
  logTime: number;
  series: string;
  key: string;
}

const isBounded = (estimate: Estimate): estimate is Bounded =>
  estimate.overhead !== null && estimate.low !== null && estimate.high !== null;

export function verdictOn(
  generations: GenerationCost[],
): Pick<Trend, "ratio" | "verdict" | "reason"> {
  const dated = generations.filter(({ year }) => year !== null);
  const [oldest, newest] = [dated[0], dated.at(-1)];
  const undecided = (reason: string): Pick<Trend, "ratio" | "verdict" | "reason"> => {
    return { ratio: null, verdict: "undecided", reason };
  };
  if (!oldest || !newest || dated.length < fewestGenerations)
    return undecided(`it needs ${fewestGenerations} generations`);
  if (!isBounded(oldest) || !isBounded(newest)) return undecided("an interval is lacking");
  if (oldest.low <= 0) return undecided("the oldest's cost may be zero");

  const ratio = estimateRatio(newest, oldest);
  const isPersistent = ratio.low > 0.5 && ratio.high < 2 && newest.low > 0;
  if (ratio.high < 0.5) return { ratio, verdict: "falling", reason: null };
  if (ratio.low > 2) return { ratio, verdict: "rising", reason: null };
  return { ratio, verdict: isPersistent ? "persistent" : "undecided", reason: null };
}

/** Of a machine's kernels, the most hardened, and of its studies under that, the most measured. */
function oneForEachMachine(points: Point[]): Point[] {
  return groups(points, ({ machine }) => machine.id).flatMap(([, own]) =>
    sort(
      own,
      ({ result }) => -hardeningOf(result.host),
      ({ effect }) => -effect.blocks,
    ).slice(0, 1),
  );
}

function generationsOf(points: Point[]): GenerationCost[] {
  const inOrder = sort(
    points,
    ({ machine }) => machine.year ?? Infinity,
    ({ machine }) => machine.rank,
  );
  const generations = groups(inOrder, ({ machine }) => cpuNameOf(machine));
  const logTimeOfAll = (own: Point[]): number => mean(own, ({ logTime }) => logTime) ?? NaN;
  const oldestLogTime = logTimeOfAll(generations[0]?.[1] ?? []);
  return generations.map(([microarchitecture, own]) => {
    const effects = own.map(({ effect }) => effect);
    const hosts = own.map(({ machine }) => machine.id);
    const hasInterval = effects.every(isBounded);
    const baselineTime = Math.exp(logTimeOfAll(own) - oldestLogTime);
    return {
      microarchitecture,
      year: own[0]?.machine.year ?? null,
      hosts,
      overhead: Math.expm1(mean(effects, ({ overhead }) => Math.log1p(overhead ?? NaN)) ?? NaN),
      low: hasInterval ? (min(effects, ({ low }) => low) ?? null) : null,
      high: hasInterval ? (max(effects, ({ high }) => high) ?? null) : null,
      spread:
        hosts.length > 1 ? (extent(effects, ({ overhead }) => overhead) as [number, number]) : null,
      baselineTime: Number.isFinite(baselineTime) ? baselineTime : null,
    };
  });
}

export function trendsOf(
  results: Result[],
  boots: BootComparison[],
  machines: Map<string, Machine>,
): Trend[] {
  const pointsOf = (result: Result, effects: Effect[], keyOf: (n: number) => string): Point[] => {
    const machine = machines.get(result.host.id) as Machine;
    const series = `${keyOfArms(result.plan, [])} ${machine.maker}`;
    const logTime = logTimeOf(result);
    return effects
      .filter(({ test, metric }) => test === null && metric === "time")
      .map((effect, n) => ({
        effect,
        result,
        machine,
        logTime,
        series,
        key: `${series} ${keyOf(n)}`,
      }))
      .filter(({ effect }) => effect.overhead !== null)
      .filter(({ effect }) => ["step", "total", "boot"].includes(effect.kind));
  };
  const paired = results.flatMap((result) =>
    pointsOf(result, result.effects, (n) => {
      const { kind, mitigation, withArm = "", withoutArm = "" } = result.plan.comparisons[n] ?? {};
      return [kind, mitigation, keyOfArms(result.plan, [withArm, withoutArm])].join(" ");
    }),
  );
  const unpaired = boots.flatMap(({ reference, effects }) =>
    pointsOf(reference, effects, () =>
      JSON.stringify(["boot", effects[0]?.with, effects[0]?.without]),
    ),
  );

  return groups([...paired, ...unpaired], ({ key }) => key).map(([, all]) => {
    const points = oneForEachMachine(all);
    const { effect, result, machine, series } = points[0] as Point;
    const { engine, suite, scoring, kind, mitigation, without, partial } = effect;
    const isProved = points.every((point) => point.effect.proof === "verified");
    const generations = generationsOf(points);
    return {
      series,
      maker: machine.maker,
      workload: workloadOf(result.plan),
      studies: [...new Set(points.map((point) => point.result.plan.study))],
      engine,
      suite,
      scoring,
      partial,
      kind,
      mitigation,
      with: effect.with,
      without,
      proof: isProved ? "verified" : "unverified",
      generations,
      ...verdictOn(generations),
    };
  });
}
