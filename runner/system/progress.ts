import { SingleBar } from "cli-progress";

const millisecondsBetweenLogLines = 30_000;

/** Tells the user something that is not a result. */
export function say(message: string): void {
  console.error(message);
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A bar on a terminal, and a plain line now and then in a log. */
export class Progress {
  private readonly started = performance.now();
  private lastLogged = this.started;
  private readonly bar?: SingleBar;
  private done = 0;
  private status = "";

  /** `total` is in any unit that takes about the same time throughout. */
  constructor(
    private readonly title: string,
    private total: number,
    private readonly stream: NodeJS.WriteStream = process.stderr,
  ) {
    if (!stream.isTTY || process.env.TERM === "dumb") return;
    this.bar = new SingleBar({
      stream,
      format: `${title} [{bar}] {status}`,
      barsize: 20,
      clearOnComplete: true,
      // Cuts long lines, and leaves the terminal's modes alone in case we are killed.
      linewrap: true,
    });
    this.draw();
  }

  /** Corrects the total, by how much is now thought to be left. */
  expect(left: number): void {
    this.total = this.done + left;
    this.bar?.setTotal(this.total);
  }

  advance(amount: number, activity = ""): void {
    this.done += amount;
    const now = performance.now();
    const share = Math.min(this.done / this.total, 1);
    const secondsLeft = (((now - this.started) / 1000) * (1 - share)) / share;
    const left = share > 0.01 ? `${formatDuration(secondsLeft)} left` : "";
    this.status = [`${Math.floor(share * 100)}%`, left, activity].filter(Boolean).join(", ");
    this.bar?.update(this.done, { status: this.status });
    if (!this.bar && now - this.lastLogged >= millisecondsBetweenLogLines) {
      this.lastLogged = now;
      this.stream.write(`${this.title}: ${this.status}\n`);
    }
  }

  /** Prints a line that stays, above the bar. */
  note(message: string): void {
    this.stop();
    this.stream.write(`${message}\n`);
    this.draw();
  }

  stop(): void {
    this.bar?.stop();
  }

  private draw(): void {
    this.bar?.start(this.total, this.done, { status: this.status });
  }
}
