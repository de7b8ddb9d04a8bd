import type { Result } from "../analyse/results.js";
import { lookUp } from "../support/names.js";

/** Loaded on demand: the plotting library is large. */
const formats: Record<string, () => Promise<{ render(results: Result[]): string }>> = {
  text: () => import("./text.js"),
  json: () => import("./json.js"),
  html: () => import("./html.js"),
};

export async function renderReport(format: string, results: Result[]): Promise<string> {
  return (await lookUp("format", format, formats)()).render(results);
}
