// Sees one host through a study.

import { setTimeout as sleep } from "node:timers/promises";
import { readAllRecords } from "../records/folder.js";
import { entriesOf } from "../records/format.js";
import { countOf, printable } from "../report/phrases.js";
import { Failure, exitStatus } from "../support/errors.js";
import { say } from "../support/progress.js";
import { Unreachable } from "./connection.js";
import type { Kit, Order } from "./order.js";
import { type Polled, type RemoteRun, placeOfOrder } from "./remote-run.js";

export interface Outcome {
  state: "finished" | "failed" | "stopped" | "unreachable";
  detail?: string;
}

/** A login disturbs the host a little, so the pauses grow with the study's age. */
const pauseAfter = (elapsedMs: number): number => Math.min(Math.max(elapsedMs / 10, 500), 120_000);

/** Enough for a laptop to find its network again. */
const triesOfPoll = 4;

export const isUnderWay = ({ state }: Polled): boolean => state === "running" || state === "queued";

export const describeWait = ({ state, reason }: Polled): string =>
  state === "queued" ? `queued (${reason})` : state;

export function outcomeOf(run: RemoteRun, { state }: Pick<Polled, "state">): Outcome {
  const status = run.ending?.status;
  if (status === exitStatus.done) return { state: "finished" };
  if (state === "timed-out") return { state: "stopped", detail: "it met Slurm's time limit" };
  if (status === undefined) return { state: "stopped" };
  return { state: status === exitStatus.stopped ? "stopped" : "failed", detail: run.lastWords };
}

/** A host's trouble is its own outcome, and no reason to leave the others. */
export function outcomeOfError(error: unknown): Outcome {
  if (!(error instanceof Failure)) throw error;
  return { state: error instanceof Unreachable ? "unreachable" : "failed", detail: error.message };
}

export const describeOutcome = ({ state, detail }: Outcome): string =>
  printable(detail ? `${state}: ${detail.trim()}` : state);

async function seeThrough(
  run: RemoteRun,
  kit: Kit,
  order: Order,
  isPerBoot: boolean,
): Promise<Outcome> {
  const isOurs = (): boolean => run.ending?.order === placeOfOrder(order);
  const isFinished = (): boolean => isOurs() && run.ending?.status === exitStatus.done;
  if (isFinished() && !isPerBoot) return { state: "finished" };

  const began = performance.now();
  const pause = (): Promise<void> => sleep(pauseAfter(performance.now() - began));
  const blocks = (): number => entriesOf("block-end", readAllRecords(run.folder)).length;
  let polled = await run.poll();
  let [needsStart, said] = [!isUnderWay(polled) && (isPerBoot || !isFinished()), ""];
  for (;;) {
    const before = blocks();
    if (needsStart) await run.start(kit, order, polled);
    for (let misses = 0, isDue = needsStart || isUnderWay(polled); isDue;) {
      await pause();
      try {
        polled = await run.poll();
        [misses, isDue] = [0, isUnderWay(polled)];
      } catch (error) {
        if (!(error instanceof Failure) || ++misses === triesOfPoll) throw error;
      }
      const news = `${run.host.title}: ${describeWait(polled)}, ${countOf(blocks(), "block")}`;
      if (isDue && news !== said) say((said = news));
    }
    // It was under an earlier stopping rule, or Slurm's limit cut off a job that was getting on.
    const wasOutdated = !needsStart && run.ending?.status === exitStatus.done && !isOurs();
    needsStart =
      wasOutdated ||
      (polled.state === "timed-out" && !isFinished() && (!needsStart || blocks() > before));
    if (!needsStart) return outcomeOf(run, polled);
  }
}

export async function follow(
  run: RemoteRun,
  kit: Kit,
  order: Order,
  isPerBoot: boolean,
): Promise<Outcome> {
  const outcome = await seeThrough(run, kit, order, isPerBoot).catch(outcomeOfError);
  say(`${run.host.title}: ${describeOutcome(outcome)}`);
  return outcome;
}
