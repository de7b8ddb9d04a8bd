import { z } from "zod";
import { type Request, Worker, turnAnswer } from "../engines/worker.js";
import { withOptions } from "../system/launcher.js";
import type { Attempt } from "./attempt.js";
import { callsSchema } from "./entries.js";
import { type Stage, tell } from "./hooks/hook.js";
import { type Equipment, hooksFor } from "./hooks/index.js";
import { timeWindow } from "./window.js";

const stepAnswer = z.looseObject({ calls: callsSchema.optional() });

/** One process for each arm, which stays for all of the test's turns. */
export async function inLockstep(attempt: Attempt, equipment: Equipment): Promise<void> {
  const workers = new Map<string, Worker>();
  const workerOf = (arm: string): Worker => {
    const argv = (): string[] => withOptions(attempt.commandOf(arm), stage.options);
    if (!workers.has(arm)) workers.set(arm, new Worker(argv(), attempt.block.limits));
    return workers.get(arm) as Worker;
  };
  const stage: Stage = { attempt, workers, workerOf, options: [], width: 1 };
  const hooks = hooksFor(stage, equipment);
  const step = async (request: Request): Promise<Map<string, z.infer<typeof stepAnswer>>> => {
    await tell(hooks, (hook) => hook.beforeStep?.());
    return attempt.each((arm) => workerOf(arm).ask(request, stepAnswer), stage.width);
  };
  try {
    for (const [name, work] of Object.entries(attempt.test.subtests)) {
      await step({ name, action: "setUp" });
      await tell(hooks, (hook) => hook.afterSetUp?.());
      const window = { subtest: name, work, stretch: 1 + attempt.random() / 2 };
      await timeWindow(stage, hooks, window, async (arm, iterations) => {
        return (await workerOf(arm).ask({ name, action: "turn", iterations }, turnAnswer)).ms;
      });
      const answers = await step({ name, action: "tearDown" });
      for (const [arm, { calls }] of answers)
        if (calls) attempt.hold(arm, { type: "calls", ...calls });
      await tell(hooks, (hook) => hook.afterTearDown?.(answers));
    }
    await tell(hooks, (hook) => hook.beforeExit?.());
    await attempt.each(async (arm) => workers.get(arm)?.finish(), stage.width);
    await tell(hooks, (hook) => hook.afterExit?.());
  } finally {
    for (const worker of workers.values()) worker.kill();
    await tell(hooks, (hook) => hook.close?.());
  }
}
