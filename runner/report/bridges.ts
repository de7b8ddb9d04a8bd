// What a report says of the bridges between recipes.

import { greatest } from "d3-array";
import { type Bridge, type Difference, bridgeMargin } from "../analyse/bridges.js";
import type { Trend } from "../analyse/trends.js";
import { countOf, listOf } from "../system/text.js";
import { withCore, withInterval } from "./phrases.js";
import type { Captioned } from "./pieces.js";
import type { View } from "./view.js";

const inPoints = (difference: Difference): string =>
  withInterval(difference, (fraction) => (100 * fraction).toFixed(1));

const nameOf = ({ kind, mitigation, with: on }: Difference): string =>
  kind === "total" ? listOf(on) : mitigation;

export const bridgesIn = ({ series }: View): Bridge[] => series[0]?.[0].bridges ?? [];

export function outcomeOf({ verdict, holds }: Bridge): string {
  const margin = `${100 * bridgeMargin} points`;
  if (holds) return `They agree to within ${margin}, and so are one edition in these comparisons.`;
  return {
    agree:
      "They agree here, but another bridge disputes that or has joined the older to a third, so they stay apart.",
    differ: `They differ by more than ${margin}, so the newer begins an edition of its own.`,
    undecided: `These blocks cannot tell whether they agree to within ${margin}, so they stay apart.`,
  }[verdict];
}

/** For the reader of these trends, if any of them joins two recipes. */
export const describeLeaning = (trends: Trend[]): string[] =>
  [...new Set(trends.flatMap(({ bridges }) => bridges))].map(({ newer, edition, differences }) => {
    const largest = greatest(differences, ({ value }) => Math.abs(value ?? 0)) as Difference;
    return (
      `These figures combine two versions of the patches: edition ${edition.name}, and the later ${newer}. A bridge ` +
      `measured the two side by side. The largest difference was ${inPoints(largest)} percentage points, for ${nameOf(largest)}.`
    );
  });

export const bridgeTables = (view: View): Captioned[] =>
  bridgesIn(view).map((bridge) => {
    const { newer, edition, host, blocks, state, differences } = bridge;
    const place = view.machines.get(host)?.shownAs ?? host;
    const caption = `Edition ${newer} beside ${edition.name}, on ${place}, in ${countOf(blocks, "block")} ${withCore(state)}. ${outcomeOf(bridge)}`;
    const rows = differences.map((each) => [nameOf(each), inPoints(each)]);
    return [caption, [["Step", "Newer less older, in points, with its 90% interval"], ...rows]];
  });
