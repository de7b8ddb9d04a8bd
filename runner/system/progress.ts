import { currentTask } from "./task.js";

/** Tells the task's listener how far some long work has come. */
export class Progress {
  private readonly listener = currentTask().onEvent;
  private readonly started = performance.now();
  private done = 0;

  /** `total` is in any unit that takes about the same time throughout. */
  constructor(
    private readonly title: string,
    private total: number,
  ) {
    this.announce("", false);
  }

  /** Corrects the total, by how much is now thought to be left. */
  expect(left: number): void {
    this.total = this.done + left;
  }

  advance(amount: number, activity = ""): void {
    this.done += amount;
    this.announce(activity, false);
  }

  stop(): void {
    this.announce("", true);
  }

  private announce(activity: string, isOver: boolean): void {
    const share = Math.min(this.done / this.total, 1);
    const seconds = (performance.now() - this.started) / 1000;
    const secondsLeft = share > 0.01 ? (seconds * (1 - share)) / share : null;
    this.listener?.({ type: "progress", title: this.title, share, secondsLeft, activity, isOver });
  }
}
