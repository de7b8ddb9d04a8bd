// A suite of JavaScript tests.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { harness } from "../engines/worker.js";
import { manifestOf } from "../study/manifests.js";
import { hashOfTest } from "../study/protocol.js";
import { inProject } from "../system/paths.js";
import { listTests } from "./inspect.js";
import type { EngineOpener, WorkloadKind } from "./kind.js";
import { addSource } from "./suite-source.js";
import { type SuiteChoice, choiceOf, chooseTests, findSuite, testsIn } from "./suite-tests.js";
import type { Test, Workload } from "./workload.js";

/** `open` is needed only by a suite whose tests an engine has to list. */
export async function selectSuite(choice: SuiteChoice, open?: EngineOpener): Promise<Workload> {
  const found = await findSuite(choice);
  const { manifest, scoring, folder } = found;
  const { name, lister, common } = manifest;
  const loaders = manifest.loaders.map((file) => inProject("suites", name, file));
  const all =
    lister && open
      ? await listTests(await open(), [...loaders, inProject("suites", name, lister)], folder)
      : testsIn(manifest);

  const driver = inProject("suites", name, `${scoring}.js`);
  const sourcesOf = (tests: Pick<Test, "name">[]): string[] => {
    const own = all.filter((each) => tests.some((test) => test.name === each.name));
    return [...common, ...own.flatMap(({ files }) => files)].map((file) => resolve(folder, file));
  };
  // A suite of our own calls the harness itself, and has no driver.
  const filesOf = (tests: Pick<Test, "name">[]): string[] => [
    harness,
    ...sourcesOf(tests),
    ...[driver].filter(existsSync),
  ];
  return {
    ...(await chooseTests(found, all, (test) => hashOfTest(filesOf([test]), sourcesOf([test])))),
    argumentsFor: (tests) =>
      lister
        ? [harness, ...loaders, driver, "--", ...tests.map((test) => test.name)]
        : filesOf(tests),
    launcher: lister ? [`--cwd=${folder}`] : [],
  };
}

export const suiteKind: WorkloadKind = {
  isAskedBy: () => true,
  hasSource: true,
  resolve: async (part, open) => ({
    workload: await selectSuite(choiceOf(part), open),
    engine: await open(),
  }),

  async bundle(bundle, part) {
    if (!manifestOf(part.suite).lister) await selectSuite(choiceOf(part));
    return addSource(bundle, part);
  },
};
