import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { groups, range } from "d3-array";
import {
  describeOutcome,
  describeWait,
  isUnderWay,
  outcomeOf,
  outcomeOfError,
} from "../fleet/follow.js";
import { RemoteRun } from "../fleet/remote-run.js";
import { blocksLeft, countedFor, precisionOf, secondsPerBlock } from "../run/stopping.js";
import { readAllRecords } from "../records/folder.js";
import { type RecordFile, entriesOf } from "../records/format.js";
import { identitiesIn } from "../records/identity.js";
import { merged } from "../records/merge.js";
import { isOwn, readRoster } from "../records/roster.js";
import { BadInput } from "../system/errors.js";
import { isLocked } from "../system/lock.js";
import { formatDuration } from "../system/progress.js";
import { alignColumns, percent } from "../system/text.js";

/** One part of a study on one host. What is not known is null. */
interface Standing {
  folder: string;
  host: string;
  state: string;
  part: string | null;
  blocks: number;
  blocksLeft: number | null;
  precision: number | null;
  secondsLeft: number | null;
}

type Figures = Omit<Standing, "folder" | "host" | "state">;

const nothingYet: Figures = {
  part: null,
  blocks: 0,
  blocksLeft: null,
  precision: null,
  secondsLeft: null,
};

/** Each with its latest sitting. */
function partsIn(folder: string): [RecordFile, Figures][] {
  const records = merged(readAllRecords(folder));
  const identityOf = identitiesIn(records);
  const keyOf = (file: RecordFile): string => `${identityOf(file)} ${file.sitting.host.id}`;
  return groups(records, keyOf).map(([, files]) => {
    const latest = files.at(-1) as RecordFile;
    const { stop, host, plan } = latest.sitting;
    const history = countedFor(stop ?? {}, host, files);
    const left = stop ? blocksLeft(stop, history) : null;
    const pace = secondsPerBlock(history);
    const precision = precisionOf(history, stop?.core) ?? NaN;
    const figures = {
      part: `${plan.suite} on ${plan.engine.name}`,
      blocks: entriesOf("block-end", history).length,
      blocksLeft: left,
      precision: Number.isFinite(precision) ? precision : null,
      secondsLeft: left === null || pace === undefined ? null : left * pace,
    };
    return [latest, figures];
  });
}

async function standingsHere(folder: string): Promise<Standing[]> {
  const standings = [];
  for (const [{ sitting, path = "" }, figures] of partsIn(folder)) {
    const isRunning = await isLocked(join(dirname(path), "..", ".lock"));
    const state = isRunning ? "running" : figures.blocksLeft ? "unfinished" : "finished";
    standings.push({ folder, host: sitting.host.name, state, ...figures });
  }
  return standings;
}

async function standingsOf(folder: string, run: RemoteRun): Promise<Standing[]> {
  const state = await run.poll().then(
    (polled) =>
      isUnderWay(polled) ? describeWait(polled) : describeOutcome(outcomeOf(run, polled)),
    (error) => describeOutcome(outcomeOfError(error)),
  );
  const parts = partsIn(run.folder).map(([, figures]) => figures);
  const unbegun = range(parts.length, readRoster(folder)?.parts.length ?? 1).map(() => nothingYet);
  return [...parts, ...unbegun].map((figures) => {
    return { folder, host: run.host.title, state, ...figures };
  });
}

/** Undefined unless this user sent the folder's study to hosts. */
export function runsIn(folder: string): RemoteRun[] | undefined {
  const roster = readRoster(folder);
  if (!roster || !isOwn(roster)) return undefined;
  return roster.hosts.map((host) => new RemoteRun(host, folder, roster.id));
}

function rowOf({
  host,
  state,
  part,
  blocks,
  blocksLeft: left,
  precision,
  secondsLeft,
}: Standing): string[] {
  return [
    host,
    part ?? "not begun",
    left === null ? String(blocks) : `${blocks} of ${blocks + left}`,
    precision === null ? "n/a" : `±${percent(precision)}`,
    left === 0 ? "" : secondsLeft === null ? "n/a" : formatDuration(secondsLeft),
    state.replaceAll("\n", " "),
  ];
}

/** Asks each host, and collects what it has. Without folders, it shows all under results/. */
export async function status(given: string[], { json }: { json?: boolean }): Promise<void> {
  const usual = (): string[] =>
    existsSync("results")
      ? readdirSync("results")
          .sort()
          .map((name) => join("results", name))
      : [];
  const standings: Standing[] = [];
  for (const folder of given.length > 0 ? given : usual()) {
    const runs = runsIn(folder);
    const own = runs
      ? (await Promise.all(runs.map((run) => standingsOf(folder, run)))).flat()
      : await standingsHere(folder);
    if (own.length === 0 && given.length > 0)
      throw new BadInput(`${folder} is not a results folder`);
    standings.push(...own);
  }
  if (json) return console.log(JSON.stringify({ standings }, null, 2));
  const heading = ["Host", "Part", "Blocks", "Precision", "Time left", "State"];
  const tables = groups(standings, ({ folder }) => folder).map(
    ([folder, own]) => `${folder}\n${alignColumns([heading, ...own.map(rowOf)])}`,
  );
  console.log(tables.join("\n\n") || "There is no study under results/. Name a results folder.");
}
