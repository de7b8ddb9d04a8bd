import { costsAgainstNetwork } from "../analyse/against-network.js";
import { findingsOf } from "../analyse/findings.js";
import { headlinesOf } from "../analyse/headline.js";
import type { Result } from "../analyse/results.js";
import { lookUp } from "../system/names.js";
import type { Version } from "../system/version.js";
import { paletteFor } from "./colours.js";
import type { Rendered, Unit, View } from "./view.js";

/** Loaded on demand: the plotting library is large. */
export const formats: Record<string, () => Promise<{ render(view: View): Rendered }>> = {
  text: () => import("./text.js"),
  json: () => import("./json.js"),
  csv: () => import("./csv.js"),
  blocks: () => import("./blocks.js"),
  md: () => import("./markdown.js"),
  html: () => import("./html.js"),
  svg: () => import("./svg.js"),
  tex: () => import("./latex.js"),
};

export interface Choices {
  unit?: Unit;
  published?: boolean;
  missing?: string[];
  spectax?: Version;
}

export function viewOf(
  results: Result[],
  { unit = "overhead", published = false, missing = [], spectax }: Choices = {},
): View {
  const colourOf = paletteFor(results.flatMap(({ plan }) => plan.comparisons));
  const findings = findingsOf(results);
  const leads = headlinesOf(findings.trends).map(({ lead }) => lead);
  const networkCosts = costsAgainstNetwork(findings.series.flat());
  const chosen = { missing, spectax, unit, showsPublished: published };
  return { ...findings, ...chosen, leads, networkCosts, colourOf };
}

export async function renderReport(
  format: string,
  results: Result[],
  choices?: Choices,
): Promise<Rendered> {
  const renderer = await lookUp("format", format, formats)();
  return renderer.render(viewOf(results, choices));
}
