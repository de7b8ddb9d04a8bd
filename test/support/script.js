// Users' scripts in real engines, with windows that are short enough for a test.

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { conclude } from "../../dist/run/conclude.js";
import { prepareJobs } from "../../dist/run/prepare.js";
import { measureJobs } from "../../dist/run/run.js";
import { studyFromOptions } from "../../dist/study/options.js";
import { inProject } from "../../dist/system/paths.js";
import { folderOf, scratchFolder } from "./cli.js";
import { onScriptedClock } from "./clock.js";

/** K is 2 in the arm named "twice", and 1 in the others. On a scripted clock, work(1e5) takes 1 ms. */
export const prelude = `const K = typeof gc === "function" ? 2 : 1;
function work(n) { globalThis.advanceClock?.(n / 1e5); let x = 1; for (let i = 0; i < n; i++) x = Math.imul(x, 31) + i | 0; return x; }
`;

/**
 * The first of `files` is the script. It can import this project's packages. With `clock`, such as
 * `{}` or `{ callMs: 1 }`, its time is scripted.
 */
export async function prepareScript(files, options = {}) {
  const { work = { warmupMs: 60, windowMs: 150 }, clock, ...keys } = options;
  const folder = folderOf(files);
  if (!Object.keys(files).some((name) => name.startsWith("node_modules/")))
    symlinkSync(inProject("node_modules"), join(folder, "node_modules"));
  const script = join(folder, Object.keys(files)[0]);
  const define = { twice: { on: { flags: ["--expose-gc"] } } };
  const study = studyFromOptions(undefined, { engine: "node", blocks: 1, script, define, ...keys });
  const [job] = await prepareJobs(study);
  for (const { subtests } of job.workload.tests)
    for (const name of Object.keys(subtests)) subtests[name] = work;
  return {
    study,
    job: clock ? onScriptedClock(job, clock.callMs, clock.readingMs) : job,
    folder,
    script,
  };
}

export async function measurePrepared({ study, job, folder }) {
  const out = scratchFolder();
  const { results, verdict, shortfall } = await conclude(
    await measureJobs([job], out),
    study.limit,
  );
  const [result] = results;
  const effect = result.effects.find(({ kind, test }) => kind === "step" && test === null);
  return { ...result, effect, verdict, shortfall, folder, out };
}

export const measureScript = async (files, options) =>
  measurePrepared(await prepareScript(files, options));
