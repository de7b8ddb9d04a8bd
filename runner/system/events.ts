export interface Message {
  type: "message";
  text: string;
}

export interface Advance {
  type: "progress";
  /** Such as "Measuring" or "Building V8". */
  title: string;
  /** From 0 to 1. */
  share: number;
  secondsLeft: number | null;
  activity: string;
  /** This is the last event of that title, whether or not the work was finished. */
  isOver: boolean;
}

export type TaskEvent = Message | Advance;
