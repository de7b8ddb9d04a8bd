// The output that the manual shows, printed by today's code from records that were measured.

import { readFileSync } from "node:fs";
import { greatest } from "d3-array";
import type { ProfiledEffect } from "../../analyse/profile/profile.js";
import { type Result, analyse, sittingsOf } from "../../analyse/results.js";
import { readAllRecords } from "../../records/folder.js";
import { renderEnding } from "../../report/ending.js";
import { screenWidth } from "../../report/ending-table.js";
import { viewOf } from "../../report/index.js";
import { answersByLine } from "../../report/lead.js";
import { answer } from "../../report/pieces.js";
import { functionTable } from "../../report/profile/table.js";
import { renderText } from "../../report/text.js";
import type { View } from "../../report/view.js";
import { inProject } from "../../system/paths.js";
import { alignColumns } from "../../system/text.js";
import { type Passage, currentLadders } from "./sources.js";

const shown = (output: string): Passage => [`\`\`\`text\n${output.trimEnd()}\n\`\`\``];

const endingOf = (results: Result[]): Passage => shown(renderEnding(viewOf(results), screenWidth));

const exampleAt = (name: string): string => inProject("reports", "examples", name);

export function defaultOutput(view: View): Passage {
  const latest = greatest(currentLadders(view).flatMap(sittingsOf), ({ started }) => started);
  return endingOf([latest as Result]);
}

export const pricingOutput = (): Passage => endingOf(analyse(readAllRecords(exampleAt("pricing"))));

export const tenantsOutput = (): Passage => endingOf(analyse(readAllRecords(exampleAt("tenants"))));

export function profileOutput(): Passage {
  const profiled = JSON.parse(readFileSync(exampleAt("profile.json"), "utf8")) as ProfiledEffect;
  return shown(alignColumns(functionTable(profiled, 4)));
}

export function leadOutput(view: View): Passage {
  const first = answersByLine(view).slice(0, 1);
  return shown(
    renderText(
      first.map((parts) => answer(...parts)),
      screenWidth,
    ),
  );
}
