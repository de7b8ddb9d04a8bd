import { confidence } from "../analyse/statistics.js";
import { kernelOf } from "../records/kernel.js";
import { publishedSource, readPublished } from "../analyse/published.js";
import { warningsAcross } from "./across.js";
import { labelOf } from "./phrases.js";
import type { View } from "./view.js";

/** Its figures are overheads, whatever the unit. */
export function render(view: View): string {
  const results = view.series.flat();
  const report = {
    version: 1,
    confidence,
    hosts: [...view.machines.values()].map((machine) => {
      return { ...machine, label: labelOf(machine), rank: undefined, given: undefined };
    }),
    effects: [
      ...results.flatMap(({ planHash, host, effects }) => {
        const kernel = kernelOf(host);
        return effects.map((effect) => ({ ...effect, plan: planHash, kernel }));
      }),
      ...view.boots.flatMap(({ effects }) =>
        effects.map((effect) => ({ ...effect, plan: null, kernel: null })),
      ),
    ],
    levels: results.flatMap(({ planHash, plan, host, levels }) => {
      const place = { host: host.id, plan: planHash, kernel: kernelOf(host), suite: plan.suite };
      return levels.map((level) => ({ ...place, ...level }));
    }),
    studies: results.map((result) => {
      const { planHash, plan, host, proofs, failures, warnings, siteCosts, published } = result;
      const { study, engine, seed, notes, missing = [] } = plan;
      return {
        plan: planHash,
        host: host.id,
        kernel: kernelOf(host),
        study,
        arguments: result.arguments ?? null,
        engine,
        seed,
        proofs,
        failures,
        warnings,
        notes,
        missing,
        siteCosts,
        published,
      };
    }),
    trends: view.trends,
    missingHosts: view.missing,
    warnings: warningsAcross(view),
    ...(view.showsPublished && { published: { source: publishedSource, cpus: readPublished() } }),
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}
