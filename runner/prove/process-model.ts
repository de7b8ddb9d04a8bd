// Observers of where a browser runs a page and its frames.

import { z } from "zod";
import { memoise } from "../system/memoise.js";
import type { Observation, Observer } from "./observer.js";
import { processOf, withProbe } from "./probes.js";
import { statusOf } from "./speculation-control.js";

const pageSchema = z.object({ isIsolated: z.boolean(), clockStep: z.number() });

interface Sight extends z.infer<typeof pageSchema> {
  /** Whether each frame has another process than the page. */
  isApart: { "same-site": boolean; "cross-site": boolean };
  /** The seccomp filters of the page's process, beyond any that a container gives every process. */
  filters: number;
  speculation: string;
}

function filtersOf(task: string): number {
  // Linux counts them from 5.9 on.
  return Number(statusOf(task, "Seccomp_filters")) || Number(statusOf(task, "Seccomp") === "2");
}

const look = memoise((argv: string[]) =>
  withProbe(argv, ["frames.js"], async (worker): Promise<Sight> => {
    const page = await worker.receive(pageSchema);
    const pid = await processOf(worker);
    const status = (field: string): string => statusOf(String(pid), field);
    return {
      ...page,
      isApart: {
        "same-site": pid !== (await processOf(worker, "same-site")),
        "cross-site": pid !== (await processOf(worker, "cross-site")),
      },
      filters: filtersOf(String(pid)) - filtersOf("self"),
      speculation:
        `store bypass "${status("Speculation_Store_Bypass")}" and ` +
        `indirect branch speculation "${status("SpeculationIndirectBranch")}"`,
    };
  }),
);

const judgedBy = (judge: (sight: Sight) => Observation): Observer => ({
  observe: async (argv) => judge(await look(argv)),
});

const frameApart = (frame: keyof Sight["isApart"]): Observer =>
  judgedBy(({ isApart }) => ({
    state: isApart[frame] ? "on" : "off",
    evidence: `a ${frame} frame of another origin ran in ${isApart[frame] ? "another" : "the page's"} process`,
  }));

function judgeIsolation({ isIsolated, clockStep }: z.infer<typeof pageSchema>): Observation {
  const evidence = `crossOriginIsolated is ${isIsolated}, and the clock moves by ${clockStep} us`;
  const isFine = clockStep < 100;
  return { state: isIsolated !== isFine ? "unclear" : isIsolated ? "on" : "off", evidence };
}

export const processModelObservers: Record<string, Observer> = {
  "sites-apart": frameApart("cross-site"),
  "origins-apart": frameApart("same-site"),
  "isolated-page": judgedBy(judgeIsolation),
  "filtered-renderer": judgedBy(({ filters, speculation }) => ({
    state: filters > 0 ? "on" : "off",
    evidence: `the renderer has ${filters} seccomp filter(s) of its own, ${speculation}`,
  })),
};
