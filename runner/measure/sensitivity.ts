// Before a script or a command is timed, slows its baseline by a known amount, and sees how much of
// that its figure shows. These runs are a proof, and are in no sample.

import { median } from "d3-array";
import { acknowledgement, turnAnswer, withWorker } from "../engines/worker.js";
import type { Work } from "../study/plan.js";
import { type Child, runToEnd } from "../system/child.js";
import { Fault, type Limits } from "../system/fault.js";
import { withOptions } from "../system/launcher.js";
import { procHasOurPids } from "../system/process-tree.js";
import type { PrintedFigure, Test } from "../workloads/workload.js";
import { type Span, accountUnder, between, spanIn, totalOf } from "./accounts.js";
import { now } from "./core-probe.js";
import { type Sensitivity, leastWaiting } from "./entries.js";
import type { Figure } from "./figure.js";
import type { Job } from "./job.js";
import { runPrinting } from "./printed.js";
import { type Outcome, type Slower, brake, slowdown, withBurner } from "./slowdowns.js";
import { iterationsFor, warmUp } from "./turns.js";

/** Shares of the slowdown that end the trials early. */
const clearly = { shown: 0.9, hidden: 0.25 };
const trialMs = 40;

/** Undefined if the slowdown did not reach the work. */
type Finding = Omit<Sensitivity, "test"> | undefined;

type Trial = () => Promise<Omit<Outcome, "burnt">>;

interface Subject {
  /** The baseline's command, with the slower's options. */
  argv: () => string[];
  limits: Limits;
  slower: Slower;
}

const waitingIn = ({ ms, ran, waited }: Span): number => Math.max(1 - (ran + waited) / ms, 0);

/** Takes plain and slowed trials of the same work in turn, until the answer is clear or time is up. */
async function compare(
  slower: Slower,
  trial: Trial,
  { isPrinted, running }: { isPrinted?: boolean; running?: Child } = {},
): Promise<Finding> {
  const outcomeOf = async (isSlowed: boolean): Promise<Outcome> => {
    slower.set(isSlowed, running);
    const outcome = { ...(await trial()), burnt: slower.burntMs() };
    slower.set(false, running);
    return outcome;
  };
  const [start, shares, waits]: [number, number[], number[]] = [now(), [], []];
  for (let round = 1; ; round++) {
    // Work that is still warming up is faster in whichever comes second.
    const early = round % 2 === 0 ? await outcomeOf(true) : undefined;
    const plain = await outcomeOf(false);
    waits.push(waitingIn(plain));
    const waiting = median(waits) ?? 0;
    // Work that waits is judged by its CPU time too, so that is what has to respond.
    const basis = isPrinted ? "printed" : waiting < leastWaiting ? "time" : "cpu";
    const share = slower.shownIn(plain, early ?? (await outcomeOf(true)), basis);
    if (share !== undefined) shares.push(share);
    const [shown, seconds] = [median(shares), (now() - start) / 1000];
    const isLongEnough = round >= 4 || seconds >= 2;
    if (shown === undefined) {
      if (isLongEnough) return undefined;
      continue;
    }
    // Noise can hide a slowdown in a few short trials, and a doubt must not come from that.
    const hasEnough = shares.length >= 6 || (shares.length > 1 && seconds >= 6);
    const isClear = shown >= clearly.shown || (shown < clearly.hidden && hasEnough);
    if ((isClear && isLongEnough) || (round >= 7 && seconds >= 3)) return { shown, waiting };
  }
}

function inTurns({ argv, limits, slower }: Subject, test: Test): Promise<Finding> {
  const [name, work] = Object.entries(test.subtests)[0] as [string, Work];
  return withWorker(argv(), limits, async (worker) => {
    const turn = async (iterations: number): Promise<number> =>
      (await worker.ask({ name, action: "turn", iterations }, turnAnswer)).ms;
    await worker.ask({ name, action: "setUp" }, acknowledgement);
    const { pace } = await warmUp(async (n) => new Map([["", await turn(n)]]), work, 1, trialMs);
    const trial: Trial = async () => {
      const [before, start] = [accountUnder(worker), now()];
      const figure = await turn(iterationsFor(trialMs, pace.mean));
      return { figure, ms: now() - start, ...between(before, accountUnder(worker)) };
    };
    const finding = await compare(slower, trial, { running: worker });
    // It may have files to clear away.
    await worker.ask({ name, action: "tearDown" }, acknowledgement);
    await worker.finish();
    return finding;
  });
}

function asWhole({ argv, limits, slower }: Subject): Promise<Finding> {
  let count: number | undefined;
  return compare(slower, async () => {
    const spans: Span[] = [];
    do spans.push(spanIn((await runToEnd(argv(), limits)).report));
    while (count ? spans.length < count : totalOf(spans).ms < trialMs);
    count = spans.length;
    return { ...totalOf(spans), figure: totalOf(spans).ms };
  });
}

function byPrinted({ argv, limits, slower }: Subject, wanted: PrintedFigure): Promise<Finding> {
  let first: Figure | undefined;
  const trial: Trial = async () => {
    const { score, printed, span } = await runPrinting(argv(), limits, wanted, first);
    first ??= printed;
    return { ...span, figure: 1 / score };
  };
  return compare(slower, trial, { isPrinted: true });
}

/** `baseline` is that arm's command. A test that fails here fails in the study too, which says why. */
export async function sensitivityOf(
  test: Test,
  { engine, workload, limits }: Pick<Job, "engine" | "workload" | "limits">,
  baseline: string[],
): Promise<Sensitivity> {
  const command = [...baseline, ...workload.argumentsFor([test])];
  const findWith = async (slower: Slower): Promise<Finding> => {
    const subject: Subject = {
      argv: () => withOptions(command, slower.options()),
      limits: { patience: limits.patience * slowdown },
      slower,
    };
    try {
      if (workload.command?.printed) return await byPrinted(subject, workload.command.printed);
      if (workload.timing === "whole") return await asWhole(subject);
      return await inTurns(subject, test);
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  };
  const untried = { test: test.name, shown: null, waiting: null };
  // The brake and the accounts find a program's processes in /proc.
  if (!procHasOurPids()) return untried;
  // A browser's sandbox would refuse the burner's timer.
  const burnt = engine.traits.isHosted ? undefined : await withBurner(findWith);
  return { ...untried, ...(burnt ?? (await findWith(brake()))) };
}
