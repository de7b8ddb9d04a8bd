import { Worker } from "../engines/worker.js";
import { Fault, type Limits } from "../system/fault.js";

/** Each arm's browser, which takes too long to start to be started for every test of a block. */
export class KeptWorkers {
  private readonly workers = new Map<string, Worker>();

  constructor(private readonly limits: Limits) {}

  has(arm: string): boolean {
    return this.workers.has(arm);
  }

  of(arm: string, argv: string[]): Worker {
    const worker = this.workers.get(arm) ?? new Worker(argv, this.limits);
    this.workers.set(arm, worker);
    return worker;
  }

  /** Ends the others, as after a failure, so that their next test starts them afresh. */
  keepOnly(arms: Iterable<string>): void {
    const kept = new Set(arms);
    for (const [arm, worker] of this.workers) {
      if (kept.has(arm)) continue;
      worker.kill();
      this.workers.delete(arm);
    }
  }

  /** Waits for them to end, so that they do not disturb the next block. Their tests have passed by now. */
  async finish(): Promise<void> {
    for (const worker of this.workers.values()) {
      await worker.finish().catch((error: unknown) => {
        if (!(error instanceof Fault)) throw error;
      });
    }
  }
}
