// Starts an arm's tenants and ends them, and finds what memory each adds.

import { mean, range } from "d3-array";
import { acknowledgement, turnAnswer } from "../../engines/worker.js";
import { metricsIn } from "../../study/plan.js";
import { ownMemoryUnder } from "../accounts.js";
import { iterationsFor } from "../turns.js";
import { type Gauge, askEach } from "./hook.js";

/** Each tenant compiles its own code, and hundreds would take minutes to be as warm as one. */
export const fillingMs = (count: number): number => Math.min(400 * (count - 1), 4000);

const turnMs = 15;

export const tenants: Gauge = {
  metricsOf: ({ settings }) => (settings?.tenants ? metricsIn({ memory: "MiB a tenant" }) : []),

  hookFor(stage) {
    const { attempt } = stage;
    const count = attempt.block.workload.settings?.tenants?.count ?? 1;
    const [name = ""] = Object.keys(attempt.test.subtests);
    // The first is set up and torn down as any process is.
    const others = range(1, count);
    const withoutTenants = new Map<string, number>();
    return {
      async beforeStep() {
        if (withoutTenants.size > 0) return;
        const seed = Math.floor(attempt.random() * 2 ** 31);
        await askEach(stage, { name, action: "open", seed }, acknowledgement);
        for (const arm of attempt.arms)
          withoutTenants.set(arm, ownMemoryUnder(stage.workerOf(arm)));
      },
      async afterSetUp() {
        // Requests go on as tenants are added. Of one age, they would all compile at the same moment.
        let [iterations, spent] = [1, 0];
        for (const added of others) {
          const due = (fillingMs(count) * added) / others.length;
          while (spent < due && attempt.arms.size > 0) {
            const answers = await askEach(stage, { name, action: "turn", iterations }, turnAnswer);
            const ms = mean(answers.values(), (answer) => answer.ms) ?? 0;
            spent += ms;
            iterations = Math.min(4 * iterations, iterationsFor(turnMs, ms / iterations));
          }
          await askEach(stage, { name, action: "setUp" }, acknowledgement);
        }
      },
      afterWindow() {
        for (const arm of attempt.arms) {
          const added = ownMemoryUnder(stage.workerOf(arm)) - (withoutTenants.get(arm) ?? NaN);
          if (added > 0)
            attempt.hold(arm, { type: "sample", metric: "memory", value: added / count });
        }
      },
      async afterTearDown() {
        for (const tenant of others)
          await askEach(stage, { name, action: "tearDown", tenant, isCold: true }, acknowledgement);
      },
    };
  },
};
