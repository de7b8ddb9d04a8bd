// Sets a Firefox ladder beside the one in Behrens's thesis, in its unit: the decrease in score.

import { readFileSync } from "node:fs";
import { cumsum } from "d3-array";
import { csvParse } from "d3-dsv";
import type { Host } from "../records/format.js";
import { inProject } from "../support/paths.js";
import { type Samples, contrastOf, figuresOf } from "./costs.js";
import { generationOf } from "./microarchitecture.js";
import { type Mean, estimateMean } from "./statistics.js";

/** The thesis's columns, and what each adds to those before it. */
const rungs = {
  index_masking: ["index-masking"],
  object_mitigations: ["pointer-poisoning"],
  other_javascript: ["string-poisoning", "value-masking", "call-fence"],
  ssbd: ["ssbd"],
};
const testsOfOctane = 15;

export const publishedSource = "Behrens, PhD thesis, MIT, 2022; read from a chart";

/** One of the thesis's eight CPUs. */
export interface PublishedCpu {
  maker: string;
  microarchitecture: string;
  year: number;
  /** Octane's decrease in score in Firefox, each with all those before it. */
  decreases: Record<string, number>;
  /** The overhead of the kernel's mitigations. */
  lebench: number;
}

export function readPublished(): PublishedCpu[] {
  const path = inProject("reports", "published", "behrens-2022-octane.csv");
  const columns = [...Object.keys(rungs), "other_os"];
  return csvParse(readFileSync(path, "utf8")).map((row) => {
    const sums = cumsum(columns, (column) => Number(row[column]) / 100);
    return {
      maker: row.vendor ?? "",
      microarchitecture: row.microarchitecture ?? "",
      year: Number(row.year),
      decreases: Object.fromEntries(columns.map((column, n) => [column, sums[n] ?? NaN])),
      lebench: Number(row.lebench_total) / 100,
    };
  });
}

export interface BesidePublished {
  source: string;
  /** This host's. */
  microarchitecture: string | null;
  /** The published CPUs that are shown: this one, or else all of its vendor's. */
  cpus: string[];
  /** Fractions, each with all the rungs up to it. */
  rungs: { adds: string[]; measured: Mean; published: number[] }[];
}

export function besidePublished(
  host: Host,
  { plan, blocks, failures }: Samples,
): BesidePublished | null {
  const isWholeOctane = plan.suite === "octane" && plan.tests.length === testsOfOctane;
  if (plan.engine.name !== "firefox" || !isWholeOctane) return null;
  const figures = figuresOf(plan);
  const failed = failures.map(({ arm }) => arm);

  const measuredWith = (on: string[]): Mean => {
    const arm = plan.arms.find((each) => each.on.toSorted().join() === on.toSorted().join())?.name;
    if (arm === undefined || failed.includes(arm) || failed.includes("baseline"))
      return estimateMean([]);
    const { value, low, high } = estimateMean(
      contrastOf(blocks, figures, { [arm]: 1, baseline: -1 }),
    );
    const decrease = (log: number | null): number | null =>
      log === null ? null : -Math.expm1(-log);
    return { value: decrease(value), low: decrease(low), high: decrease(high) };
  };

  const { maker, microarchitecture } = generationOf(host.cpu);
  const ofVendor = readPublished().filter((row) => row.maker === maker);
  const same = ofVendor.filter((row) => row.microarchitecture === microarchitecture);
  const rows = same.length > 0 ? same : ofVendor;

  const compared = Object.entries(rungs).map(([column, adds], n) => ({
    adds,
    measured: measuredWith(
      Object.values(rungs)
        .slice(0, n + 1)
        .flat(),
    ),
    published: rows.map(({ decreases }) => decreases[column] ?? NaN),
  }));
  if (compared.every(({ measured }) => measured.value === null)) return null;
  return {
    source: publishedSource,
    microarchitecture,
    cpus: rows.map((row) => row.microarchitecture),
    rungs: compared,
  };
}
