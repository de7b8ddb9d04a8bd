import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { deviation, mean, sum } from "d3-array";

export const confidence = 0.95;

/** Fractions. One that is not known is null. */
export interface Estimate {
  overhead: number | null;
  low: number | null;
  high: number | null;
}

export interface Mean {
  value: number | null;
  low: number | null;
  high: number | null;
}

/**
 * Student's interval on the mean of one value for each block. With `family` above one, it is
 * widened (Bonferroni) so that all the intervals of a family hold together.
 */
export function estimateMean(values: number[], family = 1): Mean {
  const [value = null, spread] = [mean(values), deviation(values)];
  if (value === null || spread === undefined) return { value, low: null, high: null };
  const tail = (1 - confidence) / family / 2;
  const margin = (tQuantile(1 - tail, values.length - 1) * spread) / Math.sqrt(values.length);
  return { value, low: value - margin, high: value + margin };
}

export function estimateOverhead(logRatios: number[], family = 1): Estimate {
  const { value, low, high } = estimateMean(logRatios, family);
  const ratio = (log: number | null): number | null => (log === null ? null : Math.expm1(log));
  return { overhead: ratio(value), low: ratio(low), high: ratio(high) };
}

/** A fraction of a total, which may be negative or above one. */
export interface Share {
  value: number;
  low: number;
  high: number;
}

/**
 * Fieller's interval for mean(parts) / mean(totals), paired by block: the ratios r for which
 * Student's test would let `part - r * total` be zero. Null unless the total is clearly not zero.
 */
export function estimateShare(parts: number[], totals: number[]): Share | null {
  const n = totals.length;
  if (n < 2) return null;
  const t = tQuantile(1 - (1 - confidence) / 2, n - 1);
  const centre = (values: number[]): number => mean(values) ?? NaN;
  const term = (x: number[], y: number[]): number => {
    const [meanX, meanY] = [centre(x), centre(y)];
    const covariance = sum(x, (value, i) => (value - meanX) * ((y[i] ?? NaN) - meanY)) / (n - 1);
    return meanX * meanY - (t * t * covariance) / n;
  };
  const [a, b, c] = [term(totals, totals), term(parts, totals), term(parts, parts)];
  if (!(a > 0)) return null;
  const root = Math.sqrt(Math.max(b * b - a * c, 0));
  return { value: centre(parts) / centre(totals), low: (b - root) / a, high: (b + root) / a };
}
