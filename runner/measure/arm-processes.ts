import { Worker } from "../engines/worker.js";
import { type Hold, borrowCpu } from "../system/cpu-locks.js";
import { Failure } from "../system/errors.js";
import type { Limits } from "../system/fault.js";
import { ensureLauncher } from "../system/launcher.js";
import { cpusOf, threadsOf, treeOf } from "../system/process-tree.js";
import { outputOf } from "../system/programs.js";

/** All that is timed runs on the pinned CPU. The rest may use the spare one too. */
export interface CpuPair {
  pinned: number;
  spare: number;
}

/** The processes of one test, one for each arm, and the CPUs that they may run on. */
export class ArmProcesses {
  private readonly workers = new Map<string, Worker>();
  private loan: Hold | undefined;

  constructor(
    private readonly commandOf: (arm: string) => string[],
    private readonly limits: Limits,
    private readonly cpus?: CpuPair,
    /** Gives an arm's process, if that is to outlast the test. */
    private readonly borrow?: (arm: string) => Worker,
  ) {}

  /** How many arms may act at once. */
  get width(): number {
    return this.loan ? 2 : 1;
  }

  /** Starts it on first use. */
  workerOf(arm: string): Worker {
    const worker =
      this.workers.get(arm) ?? this.borrow?.(arm) ?? new Worker(this.argvOf(arm), this.limits);
    this.workers.set(arm, worker);
    return worker;
  }

  /** Adds the spare CPU, if there is one and no other run has pinned it. */
  async spread(): Promise<void> {
    if (!this.cpus || this.loan) return;
    const { pinned, spare } = this.cpus;
    this.loan = await borrowCpu(spare);
    if (this.loan) await this.move(this.threads(), [`--cpu=${pinned}`, `--spare-cpu=${spare}`]);
  }

  /** Returns once the kernel shows every thread on the pinned CPU alone. */
  async gather(): Promise<void> {
    if (!this.cpus || !this.loan) return;
    const { pinned } = this.cpus;
    const isStray = (thread: number): boolean => cpusOf(thread).some((cpu) => cpu !== pinned);
    // A thread may start another before it is moved.
    for (let pass = 0, strays; (strays = this.threads().filter(isStray)).length > 0; pass++) {
      if (pass === 10) throw new Failure(`the engine's threads do not stay on CPU ${pinned}`);
      await this.move(strays, [`--cpu=${pinned}`]);
    }
    if (this.pids().some((pid) => !cpusOf(pid).includes(pinned)))
      throw new Failure(`/proc does not show that the engine is on CPU ${pinned}`);
    this.endLoan();
  }

  threadsByArm(): Map<string, number[]> {
    const threadsIn = ({ pid }: Worker): number[] => treeOf(pid ?? NaN).flatMap(threadsOf);
    return new Map(Array.from(this.workers, ([arm, worker]) => [arm, threadsIn(worker)]));
  }

  dismiss(): void {
    for (const worker of this.borrow ? [] : this.workers.values()) worker.kill();
    this.endLoan();
  }

  private endLoan(): void {
    this.loan?.release();
    this.loan = undefined;
  }

  private argvOf(arm: string): string[] {
    const argv = this.commandOf(arm);
    if (!this.cpus || !this.loan) return argv;
    return argv.toSpliced(argv.indexOf("--"), 0, `--spare-cpu=${this.cpus.spare}`);
  }

  private pids(): number[] {
    const running = [...this.workers.values()].filter((worker) => worker.isRunning);
    return running.flatMap(({ pid }) => pid ?? []);
  }

  private threads(): number[] {
    return treeOf(...this.pids()).flatMap(threadsOf);
  }

  private async move(threads: number[], cpus: string[]): Promise<void> {
    if (threads.length === 0) return;
    const moves = threads.map((thread) => `--move=${thread}`);
    await outputOf([await ensureLauncher(), ...cpus, ...moves]);
  }
}
