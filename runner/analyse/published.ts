// Sets a Firefox ladder beside the one in Behrens's thesis, in its unit: the decrease in score.

import { readFileSync } from "node:fs";
import { cumsum } from "d3-array";
import { csvParse } from "d3-dsv";
import { type RecordFile, type Sitting, entriesOf } from "../records/format.js";
import { inProject } from "../support/paths.js";
import { contrastOf, costsOfFinishedBlocks } from "./costs.js";
import { microarchitectureOf } from "./microarchitecture.js";
import { type Mean, estimateMean } from "./statistics.js";

/** The thesis's columns, and what each adds to those before it. */
const rungs = {
  index_masking: ["index-masking"],
  object_mitigations: ["pointer-poisoning"],
  other_javascript: ["string-poisoning", "value-masking", "call-fence"],
  ssbd: ["ssbd"],
};
const testsOfOctane = 15;
const vendors: Record<string, string> = { GenuineIntel: "Intel", AuthenticAMD: "AMD" };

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
  { plan, host }: Sitting,
  files: RecordFile[],
): BesidePublished | null {
  const isWholeOctane = plan.suite === "octane" && plan.tests.length === testsOfOctane;
  if (plan.engine.name !== "firefox" || !isWholeOctane) return null;
  const blocks = costsOfFinishedBlocks(files);
  const figures = plan.tests.flatMap((test) => test.figures);
  const failed = entriesOf("failure", files).map(({ arm }) => arm);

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

  const microarchitecture = microarchitectureOf(host.cpu);
  const path = inProject("reports", "published", "behrens-2022-octane.csv");
  const ofVendor = csvParse(readFileSync(path, "utf8")).filter(
    ({ vendor }) => vendor === vendors[host.cpu.vendor ?? ""],
  );
  const same = ofVendor.filter((row) => row.microarchitecture === microarchitecture);
  const rows = same.length > 0 ? same : ofVendor;
  const totals = rows.map((row) =>
    cumsum(Object.keys(rungs), (column) => Number(row[column]) / 100),
  );

  const compared = Object.values(rungs).map((adds, n, all) => ({
    adds,
    measured: measuredWith(all.slice(0, n + 1).flat()),
    published: totals.map((sums) => sums[n] ?? NaN),
  }));
  if (compared.every(({ measured }) => measured.value === null)) return null;
  return {
    source: "Behrens, PhD thesis, MIT, 2022; read from a chart",
    microarchitecture,
    cpus: rows.map((row) => row.microarchitecture ?? ""),
    rungs: compared,
  };
}
