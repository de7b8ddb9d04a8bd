// Says whether results meet --max-overhead.

import type { Effect } from "../analyse/effects.js";
import {
  type LimitVerdict,
  effectsByTest,
  judgeAgainst,
  limitedEffects,
} from "../analyse/limit.js";
import type { Result } from "../analyse/results.js";
import { describeDoubts, intervalOf, nameOf, overheadOf, withCore } from "../report/phrases.js";
import { type Plan, listedMetricsOf } from "../study/plan.js";
import type { Limit } from "../study/study.js";
import { BadInput, Failure, exitStatus } from "../system/errors.js";
import { listOf } from "../system/text.js";

/** The overhead is not known to be below the study's `max-overhead`. */
export class LimitNotMet extends Failure {
  override readonly status: number;

  constructor(
    readonly verdict: "above" | "undecided",
    message: string,
  ) {
    super(message);
    this.status = exitStatus[verdict];
  }
}

export interface Judgement {
  /** In words, with a line for each metric. */
  verdict: string;
  shortfall?: LimitNotMet;
}

/** Where an arm is one process, its memory is its peak. */
function metricIn({ metrics }: Plan, name: string): string | undefined {
  const meant = name === "memory" ? [name, "resident"] : [name];
  return meant.find((each) => metrics.some((metric) => metric.name === each));
}

export function requireLimitedMetrics(limit: Limit | undefined, plan: Plan): void {
  const lacking = Object.keys(limit?.overheads ?? {}).find((name) => !metricIn(plan, name));
  if (lacking === undefined) return;
  const asides = ["cpu", "memory", "heap", "code"].filter((name) => metricIn(plan, name));
  const known = listOf([...new Set([...listedMetricsOf(plan), ...asides])]);
  throw new BadInput(
    `the limit is on "${lacking}", and this study measures only ${known}. --metrics start,tail adds start-up, first-call, warm-up, p50 and p99.`,
  );
}

function judgeMetric(
  [metric, overhead]: [string, number],
  results: Result[],
  limits: number,
): { verdict: LimitVerdict["verdict"]; words: string } {
  const isTime = metric === "time";
  const limited = results.flatMap((result) =>
    limitedEffects(result, metricIn(result.plan, metric)),
  );
  const { verdict, effects } = judgeAgainst(overhead, limited, limits);
  const hasStates = isTime && results.some((result) => result.state ?? result.core.costs);
  const turns = hasStates ? [...new Set(results.map(({ state }) => withCore(state)))] : [];
  const limit = [
    `${Number((overhead * 100).toPrecision(6))}%${isTime ? "" : ` on ${metric}`}`,
    ...(turns.length === 1 ? turns : []),
  ].join(", ");
  const listed = (some: Effect[]): string =>
    some
      .map((effect) =>
        [
          nameOf(effect),
          effect.test && `in ${effect.test}`,
          overheadOf(effect),
          intervalOf(effect),
          effect.metric === "cpu" ? "in CPU time" : turns.length > 1 && withCore(effect.state),
          describeDoubts(effect),
        ]
          .filter(Boolean)
          .join(" "),
      )
      .join("; ");
  const over = results
    .filter(({ plan }) => !plan.traits.isUsersOwn && plan.tests.length > 1)
    .flatMap((result) => effectsByTest(result, metricIn(result.plan, metric)))
    .filter(({ low }) => low !== null && low > overhead);
  const tests =
    over.length > 0
      ? `. That is of the suite's mean. These tests are over the limit: ${listed(over)}`
      : "";
  return {
    verdict,
    words: `Against the limit of ${limit}: ${verdict} (${listed(effects)})${tests}`,
  };
}

export function judge({ overheads, core }: Limit, results: Result[]): Judgement {
  const aimed = results.map((result) => ({ ...result, state: core ?? result.state }));
  const limits = Object.entries(overheads);
  const judged = limits.map((limit) => judgeMetric(limit, aimed, limits.length));
  const words = judged.map((each) => each.words).join("\n");
  const worst = (["above", "undecided"] as const).find((verdict) =>
    judged.some((each) => each.verdict === verdict),
  );
  return { verdict: words, ...(worst && { shortfall: new LimitNotMet(worst, words) }) };
}
