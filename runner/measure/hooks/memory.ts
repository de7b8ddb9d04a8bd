// Where an arm is one process, that one's memory is the arm's.

import { z } from "zod";
import { mappedUnder, peakResidentIn } from "../accounts.js";
import type { EntryOf } from "../entries.js";
import type { Gauge } from "./hook.js";

const titles = { resident: "Peak resident", heap: "Peak heap", code: "Generated code" };
const metrics = Object.entries(titles).map(([name, title]) => {
  return { name, title, unit: "bytes", scale: 1, isAside: true };
});

const tearDownAnswer = z.object({
  memory: z.object({ heapPeak: z.number(), code: z.number(), wasmCode: z.number().default(0) }),
});

export const memory: Gauge = {
  metricsOf: ({ timing, settings }) =>
    (timing === "lockstep" || timing === "whole") && !settings?.tenants ? metrics : [],

  hookFor({ attempt, workers }) {
    const byArm = new Map<string, EntryOf<"memory">["sizes"]>();
    return {
      afterTearDown(answers) {
        for (const [arm, answer] of answers) {
          const own = tearDownAnswer.safeParse(answer).data?.memory;
          const code = own && (own.code + own.wasmCode || undefined);
          byArm.set(arm, { heap: own?.heapPeak, code });
        }
      },
      beforeExit() {
        for (const [arm, worker] of workers)
          byArm.set(arm, { ...byArm.get(arm), mapped: mappedUnder(worker) });
      },
      afterExit() {
        for (const [arm, { report }] of workers) {
          const sizes = { resident: peakResidentIn(report), ...byArm.get(arm) };
          attempt.hold(arm, { type: "memory", sizes });
        }
      },
    };
  },
};
