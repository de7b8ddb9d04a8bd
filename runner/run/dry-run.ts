import { allowedCpus } from "../system/cpus.js";
import { describeHost } from "../system/host.js";
import { type Job, invocationsOf, isPinned } from "../measure/job.js";
import { historyIn } from "./sitting.js";
import { blocksLeft, secondsPerBlock } from "./stopping.js";
import { commandLine } from "../system/programs.js";
import { formatDuration } from "../system/progress.js";

async function expectedTime(job: Job, folder: string): Promise<string> {
  const { workload, arms, stop } = job;
  const history = historyIn(folder, job, await describeHost());
  const measured = secondsPerBlock(history);
  const seconds = measured ?? workload.secondsPerTest * workload.tests.length * arms.length;
  const blocks = blocksLeft(stop, history, seconds);
  const basis = measured
    ? `from the blocks in ${folder}`
    : "a rough guess, which slow arms will exceed";
  const time = `${stop.precision ? "at least" : "about"} ${formatDuration(blocks * seconds)}`;
  return `Expected time: ${time} for ${blocks} more blocks of ${arms.length} arms (${basis}).`;
}

/** Prints each process that a block would start. */
export async function dryRun(job: Job, folder: string): Promise<void> {
  const { workload, engine } = job;
  const expectation = await expectedTime(job, folder);
  const invocations = await invocationsOf(job, isPinned(job) ? allowedCpus()[0] : null);
  const processes =
    workload.method === "official" ? [workload.tests] : workload.tests.map((test) => [test]);
  for (const [arm, { argv }] of invocations) {
    console.log(`# ${arm}`);
    for (const tests of processes)
      console.log(commandLine([...argv, ...workload.argumentsFor(tests)]));
  }
  if (engine.hash === "")
    console.log(
      `# ${engine.name} is not built or installed yet. That comes first, and adds paths.`,
    );
  console.log(`# ${expectation}`);
}
