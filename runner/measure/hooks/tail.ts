// After a window, times further calls one by one, and keeps their percentiles.

import { mean, sum } from "d3-array";
import type { Histogram } from "hdr-histogram-js";
import { z } from "zod";
import { fewestCallsFor, metricsIn } from "../../study/plan.js";
import type { Random } from "../../system/random.js";
import { iterationsFor } from "../turns.js";
import { type Gauge, askEach } from "./hook.js";

const percentiles = [10, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9];

const turn = { ms: 40, mostCalls: 10_000 };
/** A turn's first calls find the caches as another arm left them, and are not counted. */
const leadInMs = 2;
/** For each arm. It goes on to the longer time only if that will give a p99. */
const phase = { ms: 1000, longestMs: 10_000, mostCalls: 100_000 };
/** A percentile of fewer steps would be blurred by the clock. */
const fewestClockSteps = 10;

const answerSchema = z.object({ ms: z.array(z.number()), clockStepMs: z.number() });
const nsPerMs = 1e6;

function callsFor(callMs: number): number {
  const usual = Math.min(iterationsFor(phase.ms, callMs), phase.mostCalls);
  const needed = [99, 50].map(fewestCallsFor).find((calls) => calls * callMs <= phase.longestMs);
  return Math.max(usual, needed ?? 0);
}

class Calls {
  clockStepMs = 0;

  constructor(readonly histogram: Histogram) {}

  /** Each is spread over its step of the clock, or a percentile could only be a whole step. */
  add(times: number[], clockStepMs: number, random: Random): void {
    this.clockStepMs = clockStepMs;
    for (const ms of times) {
      const spread = ms + (random() - 0.5) * clockStepMs;
      this.histogram.recordValue(Math.max(Math.round(spread * nsPerMs), 0));
    }
  }

  percentiles(): Record<string, number> {
    const { histogram, clockStepMs } = this;
    const known = percentiles
      .filter((percentile) => histogram.totalCount >= fewestCallsFor(percentile))
      .map((percentile) => [percentile, histogram.getValueAtPercentile(percentile) / nsPerMs]);
    const isSharp = ([, ms = 0]: number[]): boolean => ms > fewestClockSteps * clockStepMs;
    return Object.fromEntries(known.filter(isSharp)) as Record<string, number>;
  }
}

export const tail: Gauge = {
  metricsOf: ({ extras, settings }) => {
    const what = settings?.tenants ? "request" : "call";
    const units = { p50: `ms for the median ${what}`, p99: `ms for the 99th ${what} in 100` };
    return extras?.includes("tail") ? metricsIn(units) : [];
  },

  hookFor: (stage, probe) => ({
    async afterWindow(windows) {
      const { attempt } = stage;
      const [first] = windows.values();
      const callMs = mean(windows.values(), ({ ms, iterations }) => sum(ms) / sum(iterations));
      if (!first || callMs === undefined) return;
      const { build } = await import("hdr-histogram-js");
      const byArm = new Map([...attempt.arms].map((arm) => [arm, new Calls(build())]));
      const callsIn = (ms: number): number => Math.min(iterationsFor(ms, callMs), turn.mostCalls);
      const leadIn = callMs < turn.ms ? callsIn(leadInMs) : 0;

      // Its readings would land in about one call of a hundred.
      probe?.pause();
      try {
        for (let left = callsFor(callMs); left > 0; left -= callsIn(turn.ms)) {
          const iterations = leadIn + Math.min(callsIn(turn.ms), left);
          const request = { name: first.part, action: "timeCalls", iterations } as const;
          for (const [arm, { ms, clockStepMs }] of await askEach(stage, request, answerSchema))
            byArm.get(arm)?.add(ms.slice(leadIn), clockStepMs, attempt.random);
        }
      } finally {
        probe?.resume();
      }
      for (const [arm, calls] of byArm) {
        const { totalCount } = calls.histogram;
        const ms = calls.percentiles();
        attempt.hold(arm, { type: "percentiles", part: first.part, calls: totalCount, ms });
      }
    },
  }),
};
