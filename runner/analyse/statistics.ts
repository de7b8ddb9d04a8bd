import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { deviation, mean } from "d3-array";

export const confidence = 0.95;

/** Fractions. One that is not known is null. */
export interface Estimate {
  overhead: number | null;
  low: number | null;
  high: number | null;
}

/**
 * Student's interval on the mean of one log ratio for each block. With `family` above one, it is
 * widened (Bonferroni) so that all the intervals of a family hold together.
 */
export function estimateOverhead(logRatios: number[], family = 1): Estimate {
  const centre = mean(logRatios);
  const spread = deviation(logRatios);
  if (centre === undefined) return { overhead: null, low: null, high: null };
  if (spread === undefined) return { overhead: Math.expm1(centre), low: null, high: null };
  const tail = (1 - confidence) / family / 2;
  const margin = (tQuantile(1 - tail, logRatios.length - 1) * spread) / Math.sqrt(logRatios.length);
  return {
    overhead: Math.expm1(centre),
    low: Math.expm1(centre - margin),
    high: Math.expm1(centre + margin),
  };
}
