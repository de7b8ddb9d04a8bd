// The census's passages on browsers.

import { choicesIn } from "../analyse/choices.js";
import type { Result } from "../analyse/results.js";
import type { Mean } from "../analyse/statistics.js";
import { networkTables } from "../report/choices.js";
import { markdownTable } from "../report/markdown.js";
import { figureOf } from "../report/phrases.js";
import { withInterval } from "../report/tables.js";
import type { View } from "../report/view.js";
import { percent } from "../system/text.js";

const resultsOf = (view: View, study: string): Result[] =>
  view.series.flat().filter(({ plan }) => plan.study === study);

export const networks = (view: View): string =>
  networkTables(view)
    .map(([, table]) => markdownTable(table))
    .join("\n\n");

export function choices(view: View): string {
  const rows = resultsOf(view, "isolate-or-harden").flatMap((result) =>
    choicesIn(result).map(({ metric, first, second, cheaper }, n) => {
      const figures = [first, second, "total", "control"].map((name) => {
        const effect = result.effects.find(
          (each) => each.test === null && each.metric === metric && each.mitigation === name,
        );
        return effect ? figureOf(effect) : "n/a";
      });
      return [n === 0 ? result.plan.suite : "", metric, ...figures, cheaper ?? "too close to tell"];
    }),
  );
  const heading = ["Workload", "In", "Isolated", "Hardened", "Both", "Control", "Cheaper"];
  return markdownTable([heading, ...rows]);
}

export function thesis(view: View): string {
  const cellOf = (mean: Mean): string => withInterval(mean, percent);
  const rows = resultsOf(view, "thesis").flatMap(({ published }) =>
    (published?.rungs ?? []).map(({ adds, measured, published: theirs }, n) => [
      `${n > 0 ? "+ " : ""}${adds.join(", ")}`,
      cellOf(measured),
      theirs.map(percent).join(", "),
    ]),
  );
  return markdownTable([["Decrease in score, with", "Measured", "Published"], ...rows]);
}
