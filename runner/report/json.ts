import { microarchitectureOf } from "../analyse/microarchitecture.js";
import type { Result } from "../analyse/results.js";
import { confidence } from "../analyse/statistics.js";
import { labelOf } from "./phrases.js";

export function render(results: Result[]): string {
  const hosts = new Map(results.map(({ host }) => [host.id, host]));
  const report = {
    version: 1,
    confidence,
    hosts: [...hosts.values()].map((host) => {
      return { ...host, label: labelOf(host), microarchitecture: microarchitectureOf(host.cpu) };
    }),
    effects: results.flatMap(({ planHash, effects }) =>
      effects.map((effect) => ({ ...effect, plan: planHash })),
    ),
    levels: results.flatMap(({ planHash, plan, host, levels }) =>
      levels.map((level) => ({ host: host.id, plan: planHash, suite: plan.suite, ...level })),
    ),
    studies: results.map(
      ({ planHash, plan, host, proofs, failures, warnings, siteCosts, published }) => {
        const { study, engine, seed, notes, missing = [] } = plan;
        return {
          plan: planHash,
          host: host.id,
          study,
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
      },
    ),
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}
