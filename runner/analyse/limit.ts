import type { Effect } from "./effects.js";

export interface LimitVerdict {
  verdict: "below" | "above" | "undecided";
  /** The effects that decide it. */
  effects: Effect[];
}

/** Above if any interval lies wholly above; below only if every one lies wholly below. */
export function judgeAgainst(limit: number, effects: Effect[]): LimitVerdict {
  const above = effects.filter(({ low }) => low !== null && low > limit);
  if (above.length > 0) return { verdict: "above", effects: above };
  const open = effects.filter(({ high }) => high === null || high >= limit);
  if (open.length > 0 || effects.length === 0) return { verdict: "undecided", effects: open };
  return { verdict: "below", effects };
}
