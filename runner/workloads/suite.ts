import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Scoring } from "../records/format.js";
import type { Note } from "../study/notes.js";
import { BadInput } from "../system/errors.js";
import { lookUp, resolveName, splitOnce } from "../system/names.js";
import { inProject } from "../system/paths.js";
import { type ListedTest, type Manifest, readManifests } from "../study/manifests.js";
import { pageLoads } from "./pages.js";
import { hashOfTest } from "../study/protocol.js";
import type { Study } from "../study/study-file.js";
import { sourceOf } from "./suite-source.js";
import { type Test, type Workload, harness } from "./workload.js";

/** Runs a suite's lister in an engine, from the suite's folder. */
export type Lister = (script: string, folder: string) => Promise<ListedTest[]>;

export interface SuiteOptions {
  engine?: string;
  source?: string;
  list?: Lister;
  blame?: Study["blame"];
}

async function testsOf(manifest: Manifest, folder: string, list?: Lister): Promise<ListedTest[]> {
  const { name, lister, tests } = manifest;
  if (lister && list) return list(inProject("suites", name, lister), folder);
  return Object.entries(tests).map(([test, entry]) => ({ name: test, ...entry }));
}

/** The tests keep the suite's own order. */
function choose(all: ListedTest[], list?: string): ListedTest[] {
  const names = all.map(({ name }) => name);
  const chosen = list?.split(",").map((test) => resolveName("test", test, names)) ?? names;
  return all.filter(({ name }) => chosen.includes(name));
}

const unitOfTime = (operations?: number): Workload["unit"] =>
  operations ? { name: "ns an operation", perMs: 1e6 / operations } : undefined;

export const manifestOf = (selection: string): Manifest =>
  lookUp("suite", splitOnce(selection, ":")[0], readManifests());

/** `selection` is NAME or NAME:TEST,TEST. */
export async function selectSuite(
  selection: string,
  scoring: Scoring,
  { engine, source, list, blame = (_, work) => Promise.resolve(work()) }: SuiteOptions = {},
): Promise<Workload> {
  const [, names] = splitOnce(selection, ":");
  const manifest = await blame(["suite"], () => manifestOf(selection));
  const { common, pairedNote, lister, operations, program } = manifest;
  const secondsPerTest = manifest.secondsPerTest[scoring];
  if (!secondsPerTest) throw new BadInput(`${manifest.name} has no ${scoring} scoring`);
  if (names?.trim() === "") throw new BadInput(`"${selection}" names no test after its colon`);
  await blame(["suite"], () => {
    if (!engine || (manifest.engines ?? [engine]).includes(engine)) return;
    const runners = manifest.engines?.join(", ");
    throw new BadInput(`${manifest.name} does not run on ${engine}. Its engines are ${runners}`);
  });

  const folder = await blame(["source"], () => sourceOf(manifest, source));
  if (manifest.hasPages) {
    return { suite: manifest.name, secondsPerTest, ...pageLoads(folder, names?.split(",")) };
  }
  const all = await testsOf(manifest, folder, list);
  const chosen = await blame(["suite"], () => choose(all, names));
  const inSource = (file: string): string => resolve(folder, file);
  const lacks = ({ files }: ListedTest): string[] =>
    [...common, ...files].filter((file) => !existsSync(inSource(file)));
  const whole = chosen.filter((test) => lacks(test).length === 0);
  const missing = chosen.filter((test) => !whole.includes(test));
  const absent = [...new Set(missing.flatMap(lacks))];
  if (whole.length === 0)
    throw new BadInput(`no test can run, because ${folder} lacks ${absent.join(", ")}`);

  const driver = inProject("suites", manifest.name, `${scoring}.js`);
  const sourcesOf = (tests: Pick<Test, "name">[]): string[] => {
    const own = whole.filter((each) => tests.some((test) => test.name === each.name));
    return (program ? [program] : [...common, ...own.flatMap(({ files }) => files)]).map(inSource);
  };
  // A suite of our own calls the harness itself, and has no driver.
  const filesOf = (tests: Pick<Test, "name">[]): string[] =>
    program ? sourcesOf(tests) : [harness, ...sourcesOf(tests), ...[driver].filter(existsSync)];
  const isPaired = scoring === "paired";
  const notes: Note[] = [];
  if (isPaired && pairedNote) notes.push({ kind: "paired" });
  if (chosen.length < all.length)
    notes.push({ kind: "subset", chosen: chosen.length, all: all.length, of: "tests" });
  if (missing.length > 0) notes.push({ kind: "partial", files: absent });
  return {
    suite: manifest.name,
    scoring,
    method: isPaired ? "lockstep" : "official",
    tests: whole.map((test) => ({
      name: test.name,
      hash: hashOfTest(filesOf([test]), sourcesOf([test])),
      parts: isPaired ? test.parts : {},
      figures: test.latency && !isPaired ? [test.name, test.latency] : [test.name],
    })),
    argumentsFor(tests) {
      const names = tests.map((test) => test.name);
      if (program) return [scoring, ...names];
      return lister ? [harness, driver, "--", ...names] : filesOf(tests);
    },
    launcher: lister ? [`--cwd=${folder}`] : [],
    secondsPerTest,
    unit: isPaired ? unitOfTime(operations) : { name: "score" },
    missing: missing.length > 0 ? missing.map((test) => test.name) : undefined,
    notes,
  };
}
