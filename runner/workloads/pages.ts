import { relative } from "node:path";
import { manifestOf } from "../study/manifests.js";
import type { Note } from "../study/notes.js";
import { type Pages, metrics, readPages } from "../study/pages-file.js";
import type { Part } from "../study/study.js";
import { hashOf, hashOfFile } from "../system/hash.js";
import { resolveName } from "../system/names.js";
import type { WorkloadKind } from "./kind.js";
import { addSource, filesIn } from "./suite-source.js";
import { choiceOf, findSuite } from "./suite-tests.js";
import type { Test, Workload } from "./workload.js";

function testsOf({ folder, sites, pages, libraries }: Pages): Test[] {
  const files = filesIn(folder).map((path) => [relative(folder, path), hashOfFile(path)]);
  const hash = hashOf([sites, pages, files, Object.values(libraries).map(hashOfFile)]);
  return ["cold", "warm"].flatMap((temperature) =>
    Object.entries(pages).map(([page, { sites }]) => {
      const name = temperature === "cold" ? page : `${page}-warm`;
      const series = sites === undefined ? undefined : { name: temperature, sites };
      return { name, hash, subtests: {}, scores: [name], series };
    }),
  );
}

/** `names` are tests, or "all". Without any, the folder's usual ones, or else each page cold. */
export function pageLoads(
  folder: string,
  names?: string[],
): Omit<Workload, "suite" | "secondsPerTest"> {
  const pages = readPages(folder);
  const all = testsOf(pages);
  const valid = ["all", ...all.map(({ name }) => name)];
  const asked = names ?? pages.usual ?? Object.keys(pages.pages);
  const chosen = asked.map((name) => resolveName("test", name, valid));
  const tests = all.filter(({ name }) => chosen.includes("all") || chosen.includes(name));
  const subset: Note = { kind: "subset", chosen: tests.length, all: all.length, of: "loads" };
  return {
    scoring: "paired",
    method: "loads",
    tests,
    metrics,
    argumentsFor: ([test]) => {
      const page = test?.name.replace(/-warm$/, "") ?? "";
      return ["--load", pages.folder, page, page === test?.name ? "cold" : "warm"];
    },
    notes: [{ kind: "parallel-loads" }, ...(tests.length < all.length ? [subset] : [])],
  };
}

async function loadsOf(part: Part): Promise<Workload> {
  const { manifest, folder, names, secondsPerTest } = await findSuite(choiceOf(part));
  return { suite: manifest.name, secondsPerTest, ...pageLoads(folder, names) };
}

export const pagesKind: WorkloadKind = {
  isAskedBy: ({ suite }) => manifestOf(suite).hasPages === true,
  hasSource: true,
  resolve: async (part, open) => ({ workload: await loadsOf(part), engine: await open() }),

  async bundle(bundle, part) {
    await loadsOf(part);
    return addSource(bundle, part);
  },
};
