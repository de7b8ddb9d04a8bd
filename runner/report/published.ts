// The thesis's figures in our terms: each step's overhead on top of those before it.

import { type PublishedCpu, readPublished } from "../analyse/published.js";

export interface PublishedLadder extends PublishedCpu {
  steps: { name: string; overhead: number }[];
  total: number;
}

export function publishedSteps(): PublishedLadder[] {
  return readPublished().map((cpu) => {
    const scores = [1, ...Object.values(cpu.decreases).map((decrease) => 1 - decrease)];
    const steps = Object.keys(cpu.decreases).map((column, n) => ({
      name: column.replace("_", " ").replace("javascript", "JavaScript").replace(/ os$/, " OS"),
      overhead: (scores[n] ?? NaN) / (scores[n + 1] ?? NaN) - 1,
    }));
    return { ...cpu, steps, total: 1 / (scores.at(-1) ?? NaN) - 1 };
  });
}
