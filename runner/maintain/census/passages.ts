// The passages of the manual that are made from the reference records. Each stands between
// `<!-- census: NAME -->` and `<!-- /census -->`.

import { groups } from "d3-array";
import type { Result } from "../../analyse/results.js";
import { markdownTable } from "../../report/markdown.js";
import type { View } from "../../report/view.js";
import { lookUp } from "../../system/names.js";
import * as browsers from "./browsers.js";
import * as costs from "./costs.js";
import * as generations from "./generations.js";
import * as names from "./names.js";
import * as outputs from "./outputs.js";
import * as servers from "./servers.js";
import { type Passage, commandOf, cpuOf, inOrder } from "./sources.js";

function records(view: View): Passage {
  const keyOf = (result: Result): string =>
    JSON.stringify([
      result.host.id,
      commandOf(result),
      !result.plan.traits.isKnownByVersion && !result.plan.settings.tenants && result.edition,
    ]);
  const rows = groups(inOrder(view, view.series.flat()), keyOf).map(([, own]) => {
    const [first] = own as [Result];
    const editions = [...new Set(own.map(({ edition }) => edition))];
    return [cpuOf(view, first), commandOf(first), String(first.blocks), editions.join(", ")];
  });
  return [[["CPU", "Command, after spectax", "Blocks", "Editions"], ...rows]];
}

const passages = {
  ...generations,
  ...costs,
  ...browsers,
  ...servers,
  ...names,
  ...outputs,
  records,
};

export function withPassagesRemade(page: string, view: View): string {
  const passage = /(?<=^<!-- census: (\w+) -->\n)[^]*?(?=^<!-- \/census -->)/gm;
  return page.replace(passage, (_, name: string) => {
    const pieces = lookUp("passage of the census", name, passages)(view);
    const texts = pieces.map((piece) => (typeof piece === "string" ? piece : markdownTable(piece)));
    return `\n${texts.join("\n\n")}\n\n`;
  });
}
