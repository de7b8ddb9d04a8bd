// The tables and warnings that span machines, boots, engines or networks.

import { groups, sort, transpose } from "d3-array";
import type { NetworkCost } from "../analyse/against-network.js";
import { editionOf } from "../analyse/edition.js";
import type { Effect } from "../analyse/effects.js";
import type { Series } from "../analyse/findings.js";
import { cpuNameOf } from "../analyse/machines.js";
import type { Result } from "../analyse/results.js";
import { hasSeveralMetrics } from "../study/plan.js";
import { type Table, countOf, listOf } from "../system/text.js";
import { figureIn, figureOf, nameOf, summaryOf, withCore, withInterval } from "./phrases.js";
import { type Captioned, captioned, tableOf } from "./pieces.js";
import { kernelsOf, placeOf, subjectOf, withHeld } from "./titles.js";
import { type View, cpuOf, machineOf, measureOf } from "./view.js";

export function seriesTable(view: View, series: Series): Captioned {
  const effectsIn = (result: Result): Effect[] =>
    summaryOf(result).filter(({ kind }) => kind !== "interaction");
  const isLacking = ({ proof }: Effect): boolean => proof === "unavailable";
  const all = series.flatMap(effectsIn);
  const measured = new Set(all.filter((each) => !isLacking(each)).map((each) => each.mitigation));
  // A host that lacks a mitigation reads "n/a" in the column of those that have it.
  const columns = all.filter((each) => !(isLacking(each) && measured.has(each.mitigation)));
  const last = ["total", "control"];
  const names = [...new Set(sort(columns, ({ kind }) => last.indexOf(kind)).map(nameOf))];
  const hasPlaces = series.some((result) => placeOf(view, result, series) !== cpuOf(view, result));
  const hasStates = series.some(({ state }) => state);
  const [heading = [], ...places] = tableOf(
    series.map((result) => ({
      CPU: cpuOf(view, result),
      Machine: hasPlaces && placeOf(view, result, series),
      Core: hasStates && (result.state ?? "all turns"),
      Blocks: String(result.blocks),
    })),
  );
  const rows = series.map(effectsIn).map((effects, n) => {
    const own = names.map((name) => effects.find((each) => nameOf(each) === name));
    return [...(places[n] ?? []), ...own.map((each) => (each ? figureIn(view.unit, each) : "n/a"))];
  });
  const measure = measureOf(view.unit) + (hasSeveralMetrics(series[0].plan) ? " (time)" : "");
  const caption = `${measure} by machine: ${subjectOf(view, series[0])}. A total is of what the machine can toggle.`;
  return [caption, [[...heading, ...names], ...rows]];
}

export function bootTables(view: View): Captioned[] {
  return view.boots.flatMap(({ reference, effects }) => {
    const [whole] = effects;
    if (!whole) return [];
    const caption =
      `${subjectOf(view, reference)}, on ${machineOf(view, reference).shownAs}: ${nameOf(whole)}, in ` +
      `${countOf(whole.boots.with, "boot")} and ${whole.boots.without}. Boots are unpaired, and so weaker evidence.`;
    const rows = effects.map((effect) => ({
      Test: effect.test ?? "Whole suite",
      [measureOf(view.unit)]: figureIn(view.unit, effect),
      "": effect.reason ?? "",
    }));
    return captioned(caption, tableOf(rows));
  });
}

/** In overheads whatever the unit, since a score of another engine's baseline would mean nothing. */
export function engineTables(view: View): Captioned[] {
  return view.addedTimes.flatMap((times) => {
    const [first] = times;
    if (!first) return [];
    const caption =
      `The time that each engine adds, in ${countOf(first.tests.length, "test")} of ${first.suite} on ` +
      `${view.machines.get(first.host)?.shownAs}, ${withCore(first.state)}. The engines did not take turns, so the last two columns are rough.`;
    const rows = times.map(({ engine, version, with: on, own, baselineRatio, onD8 }) => ({
      Engine: `${engine} ${version}`,
      Mitigations: on.join(" + "),
      Overhead: figureOf(own),
      "Baseline / d8's": baselineRatio.toFixed(1),
      "Added to d8's baseline": figureOf(onD8),
    }));
    return captioned(caption, tableOf(rows));
  });
}

export function networkTables({ networkCosts, machines }: View): Captioned[] {
  const whole = (ms: number): string => ms.toFixed(0);
  return networkCosts.map((costs) => {
    const [{ host, engine, mitigation, held, pages }] = costs as [NetworkCost];
    const columns = costs.map((cost) => ({
      Network: cost.network ?? "loopback",
      "Round trip (ms)": String(cost.roundTripMs),
      "Without (ms)": cost.msWithout === null ? "n/a" : whole(cost.msWithout),
      "Added (ms)": withInterval(cost.addedMs, whole),
      Overhead: figureOf(cost),
      ...(pages.length > 1 &&
        Object.fromEntries(cost.pages.map((page) => [`of which ${page.test}`, figureOf(page)]))),
    }));
    const caption = `What ${mitigation} adds to a load in ${withHeld(engine, { held })}, against the round-trip time, on ${machines.get(host)?.shownAs}. Milliseconds are plain means over the pages.`;
    return [caption, transpose<string>(tableOf(columns))];
  });
}

export function machineTable(view: View): Table {
  const rows = [...view.machines.values()].map((machine) => ({
    Machine: machine.shownAs,
    CPU: cpuNameOf(machine),
    Year: machine.year,
    Model: machine.cpu.name,
    CPUs: machine.cpu.count,
    Microcode: machine.cpu.microcode,
    Kernel: kernelsOf(view, machine.id).join("; "),
    SMT: machine.smt,
    Governor: machine.governor,
    Hypervisor: machine.hypervisor,
  }));
  const cells = rows.map((row) => Object.values(row).map((fact) => String(fact ?? "n/a")));
  return [Object.keys(rows[0] ?? {}), ...cells];
}

/** Only what a reader can mend: by running the same edition everywhere, or by resuming. */
function warningsOn(view: View, series: Series): string[] {
  const namesOf = (results: Result[]): string[] => [
    ...new Set(results.map((result) => machineOf(view, result).shownAs)),
  ];
  const subject = subjectOf(view, series[0]);
  const editions = groups(series, ({ edition }) => edition);
  const isDecided = view.trends.some(
    ({ edition, verdict }) =>
      verdict !== "undecided" && editions.some(([name]) => name === edition.name),
  );
  const engines = groups(series, ({ plan }) => JSON.stringify(editionOf(plan).engine));
  const what = engines.length > 1 ? "engines" : "baselines, the tests or the ways of timing";
  const apart = editions.map(
    ([name, own]) => `${own[0]?.plan.engine.version} (edition ${name}) on ${listOf(namesOf(own))}`,
  );

  const commandOf = (result: Result): string =>
    JSON.stringify([result.plan.study, result.arguments]);
  const commands = series.map(commandOf);
  const asked = view.series.flat().filter((result) => commands.includes(commandOf(result)));
  const present = namesOf(series.filter(({ blocks }) => blocks > 0));
  const absent = namesOf(asked).filter((name) => !present.includes(name));
  return [
    editions.length > 1 &&
      !isDecided &&
      `The ${what} differ in ${subject}, and a trend never mixes editions: ${apart.join("; ")}. One run with --hosts gives every machine the same.`,
    absent.length > 0 &&
      view.machines.size > 1 &&
      `${subject} has no finished block from ${listOf(absent)}. The same command resumes it.`,
  ].filter((warning) => warning !== false);
}

export function warningsOfReport(view: View): string[] {
  return [
    ...(view.missing.length > 0 ? [`There are no results from ${listOf(view.missing)}.`] : []),
    ...view.series.flatMap((series) => warningsOn(view, series)),
  ];
}
