// Times requests that call the script no times, once, or many times over. A process each costs by
// the request, and hardening by the call, so these show where the two break even.

import { mean, sum } from "d3-array";
import { turnAnswer } from "../../engines/worker.js";
import { metricOfLength, requestLengths } from "../../study/plan.js";
import { iterationsFor } from "../turns.js";
import { type Gauge, askEach } from "./hook.js";

const turnMs = 20;
const rounds = 8;

export const lengths: Gauge = {
  metricsOf: ({ settings }) =>
    (settings?.tenants ? requestLengths : []).map((calls) => {
      return { name: metricOfLength(calls), unit: "ms a request", scale: 1, isAside: true };
    }),

  hookFor: (stage) => ({
    async afterWindow(windows) {
      const { attempt } = stage;
      const [name = ""] = Object.keys(attempt.test.subtests);
      const callMs = mean(windows.values(), ({ ms, iterations }) => sum(ms) / sum(iterations));
      if (callMs === undefined) return;
      const series = requestLengths
        .filter((calls) => calls <= 1 || calls * callMs <= turnMs)
        .map((calls) => {
          const iterations = iterationsFor(turnMs, Math.max(calls, 1) * callMs);
          return { calls, iterations, totals: new Map<string, number>() };
        });
      // By turns, since the tenants may still be warming up.
      for (let round = 0; round < rounds; round++) {
        for (const { calls, iterations, totals } of series) {
          const request = { name, action: "turn", iterations, calls } as const;
          for (const [arm, { ms }] of await askEach(stage, request, turnAnswer))
            totals.set(arm, (totals.get(arm) ?? 0) + ms);
        }
      }
      for (const { calls, iterations, totals } of series) {
        for (const [arm, ms] of totals) {
          const value = ms / iterations / rounds;
          attempt.hold(arm, { type: "sample", metric: metricOfLength(calls), value });
        }
      }
    },
  }),
};
