// The census's passages on browsers, with made-up pages and with public recordings of real sites.

import { sort } from "d3-array";
import { z } from "zod";
import { choicesIn } from "../../analyse/choices.js";
import type { Result } from "../../analyse/results.js";
import { hidden } from "../../records/safe-words.js";
import { networkTables } from "../../report/several-machines.js";
import { withInterval } from "../../report/phrases.js";
import { partOf } from "../../report/traffic.js";
import type { View } from "../../report/view.js";
import { isInBrowsers } from "../../study/plan.js";
import { Failure } from "../../system/errors.js";
import { inProject } from "../../system/paths.js";
import { type Table, listOf, percent } from "../../system/text.js";
import { readYaml } from "../../system/yaml.js";
import { type Passage, cpuOf, figureIn, latestOf, resultsOf } from "./sources.js";

const isolation = "site-isolation";

export function choices(view: View): Passage {
  const results = resultsOf(view, "isolate-or-harden").filter(({ plan }) => isInBrowsers(plan));
  const rows = results.flatMap((result) =>
    choicesIn(result)
      .filter(({ metric }) => metric !== "cpu")
      .flatMap(({ metric, first, second, cheaper }) => {
        const cellsOf = (test: string | null): string[] =>
          [first, second, "control"].map((name) => figureIn(result, name, { metric, test }));
        // One page can be most of their mean.
        const pages = metric === "time" && result.plan.settings.network ? result.plan.tests : [];
        return [
          [`${result.plan.suite}, ${metric}`, ...cellsOf(null), cheaper ?? "no clear difference"],
          ...pages.map(({ name }) => [`of which ${name}`, ...cellsOf(name), ""]),
        ];
      }),
  );
  return [[["Firefox", "Isolated", "Hardened", "Control", "Cheaper"], ...rows]];
}

export const networks = (view: View): Passage => networkTables(view).flat();

/** What else isolation costs in Chromium. */
export function chromium(view: View): Passage {
  const roundTripOf = ({ plan }: Result): number | undefined => plan.settings.network?.roundTripMs;
  const networks = sort(resultsOf(view, "network"), roundTripOf);
  const [cpu, memory] = ["cpu", "memory"].map((metric) =>
    figureIn(networks.at(-1) as Result, isolation, { metric }),
  );
  const paints = networks.map(
    (result) => `${figureIn(result, isolation, { metric: "fcp" })} at ${roundTripOf(result)} ms`,
  );
  const pages = latestOf(view, "pages");
  const perSite = (wanted: string, places: number): string => {
    const cost = pages.siteCosts.find(
      ({ metric, mitigation }) => metric === wanted && mitigation === isolation,
    );
    if (!cost) return "n/a";
    return `${withInterval(cost, (value) => value.toFixed(places))} ${cost.unit.split(" ")[0]}`;
  };
  const speedometer = latestOf(view, "default", "speedometer3");
  const sentences = [
    `At the longest round trip, isolation adds ${cpu} to the CPU time and ${memory} to the memory.`,
    `To the first paint it adds ${listOf(paints)}.`,
    `On ${cpuOf(view, pages)}, each further site adds ${perSite("time", 0)} and ${perSite("memory", 1)} to a cold load.`,
    `Speedometer pays ${figureIn(speedometer, isolation)}, with a control of ${figureIn(speedometer, "control")}.`,
  ];
  return [sentences.join("\n")];
}

export function thesis(view: View): Passage {
  const { published } = latestOf(view, "thesis");
  const rows = (published?.rungs ?? []).map(({ adds, measured, published: theirs }, n) => [
    `${n > 0 ? "+ " : ""}${adds.join(", ")}`,
    withInterval(measured, percent),
    theirs.map(percent).join(", "),
  ]);
  return [[["Decrease in score, with", "Measured", "Published"], ...rows]];
}

const text = z.string();
const recordingSchema = z.strictObject({
  name: text,
  year: z.int(),
  test: text,
  repository: text,
  commit: text,
  path: text,
});
type Recording = z.infer<typeof recordingSchema>;

const readRecordings = (): Recording[] =>
  readYaml(inProject("reports", "recordings.yaml"), z.array(recordingSchema));

function resultOf(view: View, { name, test }: Recording, engine: string): Result {
  const result = view.series
    .flat()
    .findLast(({ plan }) => plan.engine.name === engine && plan.tests[0]?.name === hidden(test));
  if (!result) throw new Failure(`the manual needs reference records of "${name}" in ${engine}`);
  return result;
}

export function realPages(view: View): Passage {
  const tableFor = (engine: string, columns: Record<string, string>): Table => {
    const cpus = new Set<string>();
    const rows = readRecordings().map((recording) => {
      const result = resultOf(view, recording, engine);
      cpus.add(cpuOf(view, result));
      const load = result.levels.find(({ metric, arm }) => metric === "time" && arm === "baseline");
      const costs = Object.values(columns).map((mitigation) => figureIn(result, mitigation));
      const memory = figureIn(result, isolation, { metric: "memory" });
      return [recording.name, load?.value?.toFixed(0) ?? "n/a", ...costs, memory];
    });
    const place = `In ${engine}, on ${[...cpus].join(" and ")}`;
    return [[place, "Load (ms)", ...Object.keys(columns), "Memory, isolated"], ...rows];
  };
  return [
    tableFor("firefox", { Isolated: isolation, Hardened: "hardened-firefox", Control: "control" }),
    tableFor("chromium", { Isolated: isolation, Control: "control" }),
  ];
}

/** Where each is from, and how much of it Chromium loaded. */
export function recordings(view: View): Passage {
  const rows = readRecordings().map((recording) => {
    const { name, year, repository } = recording;
    const { frames, sites, scripts, bytes } =
      resultOf(view, recording, "chromium").traffic[0]?.fidelity ?? {};
    const shares = [frames, sites, scripts].map((share) => (share ? partOf(share) : "n/a"));
    return [name, String(year), repository, ...shares, percent(bytes?.share ?? NaN)];
  });
  const loaded = ["Cross-site frames", "Their sites", "Scripts", "Bytes"];
  return [[["Page", "Recorded", "From", ...loaded], ...rows]];
}
