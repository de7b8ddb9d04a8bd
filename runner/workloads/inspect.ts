// Untimed runs that learn what a workload holds.

import { z } from "zod";
import type { Engine } from "../engines/engine.js";
import { launch } from "../engines/launch.js";
import { harness, withWorker } from "../engines/worker.js";
import { type ListedTest, listedTestSchema } from "../study/manifests.js";
import { BadInput, Failure } from "../system/errors.js";
import { Fault, type Limits } from "../system/fault.js";
import { inProject } from "../system/paths.js";

async function ask<T>(
  engine: Engine,
  { launcher = [], files, limits }: { launcher?: string[]; files: string[]; limits: Limits },
  answer: z.ZodType<T>,
): Promise<T | Fault> {
  const { argv } = await launch(engine, { flags: [], launcher: ["--keep", ...launcher] });
  try {
    return await withWorker([...argv, harness, ...files], limits, (worker) => {
      worker.closeInput();
      return worker.receive(answer);
    });
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}

/** Runs a user's script once, to see whether it defines a global run(). */
export async function definesRun(engine: Engine, path: string, limits: Limits): Promise<boolean> {
  const files = [path, inProject("suites", "script", "inspect.js")];
  const answer = await ask(engine, { files, limits }, z.object({ definesRun: z.boolean() }));
  if (!(answer instanceof Fault)) return answer.definesRun;
  // It called quit(0), so it can only be timed whole.
  if (answer.kind === "bad-output") return false;
  throw new Failure(`${path} ${answer.describe()}`);
}

export async function listTests(
  engine: Engine,
  lister: string,
  folder: string,
): Promise<ListedTest[]> {
  if (engine.isPlaceholder)
    throw new Failure("this suite's tests are listed by the engine: set that up first");
  const run = { launcher: [`--cwd=${folder}`], files: [lister], limits: { patience: 60_000 } };
  const answer = await ask(engine, run, z.array(listedTestSchema.extend({ name: z.string() })));
  if (!(answer instanceof Fault)) return answer;
  throw new BadInput(`${folder} does not hold the suite: ${answer.message}`);
}
