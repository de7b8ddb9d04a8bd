import { z } from "zod";
import { harness } from "../plan/suites.js";
import { Failure } from "../support/errors.js";
import { inProject } from "../support/paths.js";
import { Fault, type Limits, withWorker } from "./worker.js";

/** Runs a user's script once, untimed, to see whether it defines a global run(). */
export async function definesRun(argv: string[], path: string, limits: Limits): Promise<boolean> {
  const files = [harness, path, inProject("suites", "script", "inspect.js")];
  return withWorker([...argv, ...files], limits, async (worker) => {
    try {
      worker.closeInput();
      return (await worker.receive(z.object({ definesRun: z.boolean() }))).definesRun;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      // It called quit(0), so it can only be timed whole.
      if (error.kind === "bad-output") return false;
      throw new Failure(`${path} failed (${error.kind}): ${error.message}`);
    }
  });
}
